"""Pajek and SIF. networkx reads no SIF, and its Pajek reader merges namesakes and drops unlisted vertices."""

import csv
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers.content import MAX_NODES, File, refuse_past
from netemb.io.readers.draft import Draft
from netemb.io.readers.graph_formats import records_draft
from netemb.io.readers.options import ReadOptions


def _rows(text: str, separator: str, comment: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(comment):
            line = line.replace("\t", separator).strip()
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            yield number, [field.strip() for field in fields if field.strip()]


def read_pajek(file: File, options: ReadOptions) -> Draft:
    labels: list[str] = []
    ends: list[tuple[int, int]] = []
    links: list[dict[str, Any]] = []
    two_way: list[bool] = []
    section, matrix_row, first_mode = "", 0, 0

    def vertex(field: str, line: int) -> int:
        if not field.isdecimal() or not 1 <= int(field) <= len(labels):
            raise InputError(f"Line {line:,} has {field!r} where a vertex number from 1 to {len(labels):,} belongs.")
        return int(field) - 1

    for line, fields in _rows(file.text, " ", "%"):
        if fields[0].startswith("*"):
            if fields[0].lower() in ("*partition", "*vector") or (labels and fields[0].lower() == "*vertices"):
                break
            section, matrix_row = fields[0].lower(), 0
            if section == "*vertices":
                refuse_past(int(fields[1]), MAX_NODES, f"It declares {int(fields[1]):,} vertices")
                labels = [str(number) for number in range(1, int(fields[1]) + 1)]
                first_mode = int(fields[2]) if len(fields) > 2 else 0
        elif section == "*vertices":
            labels[vertex(fields[0], line)] = fields[min(1, len(fields) - 1)]
        elif section in ("*edges", "*arcs"):
            ends.append((vertex(fields[0], line), vertex([*fields, ""][1], line)))
            links.append({"weight": fields[2]} if len(fields) > 2 and not fields[2].isalpha() else {})
        elif section in ("*edgeslist", "*arcslist"):
            ends += [(vertex(fields[0], line), vertex(field, line)) for field in fields[1:]]
            links += [{}] * (len(fields) - 1)
        elif section == "*matrix":
            matrix_row += 1
            for column, weight in enumerate(fields, first_mode + 1):
                if float(weight):
                    ends.append((vertex(str(matrix_row), line), vertex(str(column), line)))
                    links.append({"weight": weight})
        two_way += [section.startswith("*edges")] * (len(ends) - len(two_way))
    if section in ("*network", "*vertices"):
        raise InputError("It ends before any *Edges or *Arcs section, so it may be cut off.")
    if len(set(labels)) == len(labels):
        draft = records_draft(labels, [{}] * len(labels), ends, links, options, "Pajek")
    else:
        numbers = [str(number) for number in range(1, len(labels) + 1)]
        draft = records_draft(numbers, [{"name": label} for label in labels], ends, links, options, "Pajek")
    if section != "*matrix":
        draft.directed, draft.two_way = not all(two_way), np.array(two_way, bool)
    if first_mode:
        draft.kinds = pd.Series(np.where(np.arange(len(labels)) < first_mode, "first mode", "second mode"), draft.names)
    return draft


def read_sif(file: File, options: ReadOptions) -> Draft:
    """A node alone, or a node, a type of link and any number of targets. With a tab in it, only tabs separate."""
    places: dict[str, int] = {}
    ends, links = [], []
    for line, fields in _rows(file.text, "\t" if "\t" in file.text else " ", "# "):
        if len(fields) == 2:
            raise InputError(f"Line {line:,} has two fields. SIF wants a node, a type of link, and a target.")
        source = places.setdefault(fields[0], len(places))
        for target in fields[2:]:
            ends.append((source, places.setdefault(target, len(places))))
            links.append({"interaction": fields[1]})
    return records_draft(list(places), [{}] * len(places), ends, links, options, "SIF")
