"""Seeded mutations of the readers' cases. Each must give a network or an InputError, within a cap on time and memory.

python benchmarks/fuzz.py [MUTATIONS OF EACH CASE] [SEED]. It exits with 1 if any does not, and keeps those. Linux only.
"""

import faulthandler
import json
import random
import re
import resource
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import psutil
from memory import own_peak_megabytes

import netemb

CASES = Path(__file__).parents[1] / "tests" / "io" / "cases"
MAX_SECONDS, MAX_MEGABYTES = 10, 600
MARKS = [bytes([mark]) for mark in b"\"'<>[]{}(),;:|\t\n\r #%*-=\\&!\0\xff"]
NUMBERS = [
    b"0",
    b"-1",
    b"1e400",
    b"nan",
    b"inf",
    b"0.5",
    b"9999999",
    b"4294967296",
    b"9" * 30,
    b"9" * 5000,
    "²".encode(),
]
WORDS = [b"", b"null", b"NA", b"true", b"[]", b"{}", b"source", b"class", b"id", b"weight", b"[1.5, 2]", b"2024-13-45"]


def mutated(content: bytes, others: list[bytes], dice: random.Random) -> bytes:
    start = dice.randrange(len(content) + 1)
    end = min(len(content), start + dice.choice([1, 1, 4, 30, 300]))
    lines = content.splitlines(keepends=True) or [b""]
    at = dice.randrange(len(lines))

    def swapped(pattern: bytes, choices: list[bytes]) -> bytes:
        found = dice.choice([*re.finditer(pattern, content)] or [None])
        return content[: found.start()] + dice.choice(choices) + content[found.end() :] if found else content

    return dice.choice(
        [
            lambda: content[:start],
            lambda: content[:start] + content[end:],
            lambda: content[:start] + dice.choice(MARKS) + content[start:],
            lambda: content[:start] + dice.choice(MARKS) * 20_000 + content[start:],
            lambda: content[:start] + content[start:end] * dice.choice([2, 2_000]) + content[end:],
            lambda: content[:start] + dice.randbytes(end - start) + content[end:],
            lambda: content[:start] + dice.choice(others)[start:],
            lambda: b"".join(lines[:at] + lines[at + 1 :]),
            lambda: b"".join(lines[: at + 1] + lines[at:]),
            lambda: b"".join(dice.sample(lines, len(lines))),
            lambda: swapped(rb"\d+", NUMBERS),
            lambda: swapped(rb'"[^"]*"|\w+', WORDS + re.findall(rb"\w+", content)[:20]),
        ]
    )()


class TooSlow(BaseException):
    pass


def give_up(*_: Any) -> None:
    raise TooSlow


def outcome(links: Path, nodes: Path | None) -> str:
    """A failure starts with 'FAILED'."""
    Path("/proc/self/clear_refs").write_text("5")
    before = own_peak_megabytes()
    signal.alarm(MAX_SECONDS)
    try:
        netemb.inspect(links, nodes)
        found = "a network"
    except netemb.InputError as error:
        found = "an InputError in a library's words" if " could not be read: " in str(error) else "an InputError"
        found = "FAILED: out of memory" if isinstance(error.__cause__, MemoryError) else found
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        found = f"FAILED: {error!r:.100}"
    finally:
        signal.alarm(0)
    return "FAILED: too much memory" if own_peak_megabytes() - before > MAX_MEGABYTES else found


def main(count: int = 100, seed: int = 0) -> int:
    faulthandler.enable()
    signal.signal(signal.SIGALRM, give_up)
    netemb.load([(1, 2), (2, 3)])
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 4_000_000_000,) * 2)
    cases, folder = json.loads((CASES / "expected.json").read_text("utf-8")), Path(tempfile.mkdtemp(prefix="fuzz"))
    contents, tally = [(CASES / name).read_bytes() for name in cases], Counter[str]()
    for name, case in cases.items():
        for number in range(count):
            dice, paths = random.Random(f"{seed} {name} {number}"), [CASES / name, case.get("node_table")]
            paths[1] = paths[1] and CASES / paths[1]
            which = dice.randrange(2) if paths[1] else 0
            content = paths[which].read_bytes()
            for _ in range(dice.choice([1, 1, 2, 3])):
                content = mutated(content, contents, dice)
            paths[which] = folder / f"{number}-{paths[which].name}"
            paths[which].write_bytes(content)
            tally[found := outcome(*paths)] += 1
            if found.startswith("FAILED"):
                print(f"{paths[which]}: {found}", flush=True)
            else:
                paths[which].unlink()
    print(f"{tally.total():,} mutations of {len(cases)} cases:", dict(tally))
    return any(found.startswith("FAILED") for found in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
