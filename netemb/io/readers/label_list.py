"""Known labels as people paste them."""

import csv
import difflib
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from netemb.core.errors import InputError, listed
from netemb.core.labels import folded
from netemb.core.network import Network

MAX_HEADER_LINES = 3
_NAME_HEADER = re.compile(r"(node|account|acct|user|customer|member|name)s?([ _-]?(id|no|number|name))?")
# The surer first.
_CLASS_HEADERS = re.compile(r"label|class|verdict|outcome|status"), re.compile(r"type|category|^flag(ged)?$")
_OTHER_HEADER = re.compile(r"(^|[ _-])(date|time|on|at|by|amount|id|notes?|comments?)$|^date")
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"""((mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?(
        \d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}.* | \d\d?:\d\d.* | (19|20)\d\d([-/]?\d\d){{0,2}} | \d\d?/\d\d?
        | \d\d?\w{{0,2}}[-. ]+{_MONTH}([-, ]+\d+.*)? | {_MONTH}[-, ]+\d.*
    )""",
    re.VERBOSE,
)
# An id or an amount.
_CODE = re.compile(r"\S*(\d{3}|[-#]\d\d|\d[.,]\d*[1-9]|[@$€£])\S*")


@dataclass(frozen=True)
class LabelList:
    """pairs: (node, class). missing: the names that match no node. notes: what else was left out, and why."""

    pairs: tuple[tuple[str, str], ...]
    missing: list[str]
    notes: list[str]

    def __str__(self) -> str:
        sizes = Counter(folded(label) for _, label in self.pairs)
        spelled = {folded(label): label for _, label in self.pairs}
        classes = listed((f"{spelled[key]} ({size:,})" for key, size in sizes.most_common()), 6)
        count = len(self.pairs)
        read = f"{count:,} node{'s' * (count != 1)} in {len(sizes):,} class{'es' * (len(sizes) != 1)}: {classes}."
        return " ".join([read, *self.notes])


class _Names:
    """A name that is not exact may differ in letter case or be a display name, if only one node fits."""

    def __init__(self, network: Network) -> None:
        self.exact, self.loose = network.positions, defaultdict(set)
        for name, shown in zip(network.names, network.display_names, strict=True):
            self.loose[folded(name)].add(name)
            self.loose[folded(shown)].add(name)

    def __contains__(self, word: str) -> bool:
        return self._key(word) in self.loose

    def _key(self, word: str) -> str:
        """A spreadsheet may have turned a whole number into 12.0."""
        return folded(word) if folded(word) in self.loose else re.sub(r"^(\d+)\.0$", r"\1", word)

    def node(self, word: str) -> str:
        if word in self.exact:
            return word
        if len(fits := self.loose[self._key(word)]) > 1:
            raise InputError(f"{word!r} could be any of {listed(map(repr, sorted(fits)), 5)}. Use one of those names.")
        return next(iter(fits))


def read_label_list(text: str, network: Network, usual_class: str) -> LabelList:
    """From pasted lines: a name, several names, or a table's row with a name and perhaps a class."""
    names, own_classes = _Names(network), {folded(name) for name in network.classes}
    lines = [line.strip(" \ufeff") for line in text.splitlines()]
    rows = [_fields(line, names) for line in lines if line.strip(" \t,;")]
    header: list[str] = []
    notes: list[str] = []
    while len(rows) > 1 and len(notes) < MAX_HEADER_LINES and _is_header(rows, names, network):
        header = rows.pop(0)
        notes.append(f"{', '.join(header)!r} is taken for a header.")
    if not rows:
        raise InputError("The list has no names, so there are no known labels. Paste one name to a line.")
    width = max(map(len, rows))
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    if _are_all_names(rows, columns, names, own_classes):
        given = [(word, "") for row in rows for word in row if word]
    else:
        key = max(
            range(width), key=lambda at: _fit_for_names(columns[at], [*header, *[""] * width][at], names) - (at > 0) / 4
        )
        label = _class_column(columns, key, header, names, own_classes, notes)
        given = [(word, "" if label is None else columns[label][at]) for at, word in enumerate(columns[key]) if word]
    pairs = {(names.node(word), label or usual_class.strip()) for word, label in given if word in names}
    missing = list(dict.fromkeys(word for word, _ in given if word not in names))
    if not pairs:
        raise InputError(f"{missing_names(missing)} Names look like {network.names[0]!r}.")
    if any(not label for _, label in pairs):
        raise InputError("Some names have no class. Give the class of the listed names.")
    if torn := [
        name
        for name, count in Counter(name for name, _ in {(name, folded(label)) for name, label in pairs}).items()
        if count > 1
    ]:
        raise InputError(f"These nodes are listed with more than one class: {listed(map(repr, sorted(torn)), 12)}.")
    return LabelList(tuple(sorted(pairs)), missing, notes)


def missing_names(missing: list[str]) -> str:
    return f"No node has these names: {listed(map(repr, missing), 12)}."


def list_text(pairs: Iterable[tuple[str, str]]) -> str:
    """Lines that read back as these pairs."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("node", "class"), *pairs])
    return text.getvalue().rstrip("\n")


def _fields(line: str, names: _Names) -> list[str]:
    if (bare := line.strip(" \t,;")) in names:
        return [bare]
    if bare.startswith("[") and bare.endswith("]"):
        return [word.strip(" '\"") for word in bare[1:-1].split(",")]
    if (unlisted := _BULLET.sub("", bare)) != bare:
        return _fields(unlisted, names)
    splits = [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in "\t;,|" if mark in bare]
    if splits := [[field.strip() for field in fields] for fields in splits if len(fields) > 1]:
        fields = max(splits, key=lambda fields: any(field in names for field in fields))
        return [*fields[:-1], fields[-1].rstrip(" \t,;")]
    words = next(csv.reader([line], delimiter=" ", skipinitialspace=True))
    # A name may have spaces of its own.
    for length in range(min(len(words), 8), 0, -1):
        name, rest = " ".join(words[:length]), [word for word in words[length:] if word not in ("-", "–", ":", "=")]
        if name in names or (name := name.removesuffix(":")) in names:
            dated = next((at for at in range(len(rest)) if _DATE.fullmatch(folded(" ".join(rest[at:])))), len(rest))
            return [name, *rest[:dated], *filter(None, [" ".join(rest[dated:])])]
    return words if any(word in names for word in words) else [line]


def _is_header(rows: list[list[str]], names: _Names, network: Network) -> bool:
    """Whatever its words, unless it looks like a line of the list whose name is misspelt."""
    first, below = rows[0], {folded(cell) for row in rows[1:] for cell in row}
    if any(cell in names or (cell and folded(cell) in below) or _DATE.fullmatch(folded(cell)) for cell in first):
        return False
    is_name_like = re.fullmatch(r"\S*\d\d\S*|\d", first[0])
    return not is_name_like and not difflib.get_close_matches(
        first[0], [*network.names[:20_000], *network.display_names[:20_000]], 1, 0.85
    )


def _are_all_names(rows: list[list[str]], columns: list[list[str]], names: _Names, own_classes: set[str]) -> bool:
    """Classes such as 0 and 1 can also be names, so several lines of two fields are never just names."""
    cells = [cell for row in rows for cell in row if cell]
    if sum(len(row) == 2 for row in rows) > 1 or (len(columns) == 2 and folded(max(columns[1])) in own_classes):
        return False
    others = [cell for column in columns[1:] for cell in column if cell]
    is_table = len(rows) > 1 and any(
        2 * sum(cell in names for cell in column) < len(rows) for column in columns if all(column)
    )
    return not is_table and len(set(cells)) == len(cells) and 2 * sum(cell in names for cell in others) > len(others)


def _fit_for_names(column: list[str], title: str, names: _Names) -> float:
    """Its distinct names. Where nodes are numbered, a column that counts the rows fits as well, and is not meant."""
    counts_rows = len(column) > 1 and column in ([str(first + at) for at in range(len(column))] for first in (0, 1))
    found = len({cell for cell in column if cell in names})
    return found * (1.5 if _NAME_HEADER.fullmatch(folded(title)) else 1) - counts_rows * (found > 0) / 2


def _class_column(
    columns: list[list[str]], key: int, header: list[str], names: _Names, own_classes: set[str], notes: list[str]
) -> int | None:
    """Adds a note for each other column."""
    candidates, reasons = {}, {}
    for at, column in enumerate(columns):
        if at == key or not (cells := [folded(cell) for cell in column if cell]):
            continue
        title, distinct = folded(header[at]) if at < len(header) else "", len(set(cells))
        sureness = next((rank for rank, pattern in enumerate(_CLASS_HEADERS, 1) if pattern.search(title)), 3)
        is_id = all(_CODE.fullmatch(cell) or (cell in names and not re.fullmatch(r"\d", cell)) for cell in cells)
        if set(cells) <= own_classes and not _OTHER_HEADER.search(title):
            candidates[at] = (0, sureness)
        elif title not in ("class", "label") and 2 * sum(bool(_DATE.fullmatch(cell)) for cell in cells) > len(cells):
            reasons[at] = "it holds dates"
        elif _OTHER_HEADER.search(title) and not title.startswith(("class", "label")):
            reasons[at] = f"it is headed {header[at]!r}"
        elif sureness == 3 and is_id and (2 * distinct > len(cells) or all(cell in names for cell in cells)):
            reasons[at] = "it holds ids or amounts"
        else:
            candidates[at] = (sureness, distinct)
    chosen = min(candidates, key=candidates.__getitem__, default=None)
    reasons |= {at: "another holds the classes" for at in candidates if at != chosen}
    notes += [f"Column {at + 1} is left out, as {reason}." for at, reason in sorted(reasons.items())]
    return chosen
