"""The command that repeats a run."""

import shlex

from netemb.runs.result import Record
from netemb.runs.spec import setting_text


def repeat_command(record: Record) -> str | None:
    """Quoted for a POSIX shell. None where the network came from a Python object."""
    if not record.source.arguments:
        return None
    spec, split = record.spec, record.spec.split
    words = ["netemb", "train", *record.source.arguments, "--model", spec.model, "--seed", str(spec.seed)]
    for name, value in spec.changes.items():
        words += ["--set", f"{name}={setting_text(value)}"]
    if split.known is not None:
        words += ["--known", str(split.known)]
    if split.column is not None:
        words.append(f"--predict-column={split.column}")
    words += [f"--label={name}={label}" for name, label in split.given]
    if split.hold_out_links:
        words.append("--hold-out-links")
    return shlex.join([*words, "--out", f"run-{record.id}"])
