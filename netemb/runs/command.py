"""The command that repeats a run."""

import shlex

from netemb.runs.result import Record
from netemb.runs.spec import setting_text


def repeat_command(record: Record) -> str | None:
    """Quoted for a POSIX shell. None where the network came from a Python object, or the model from outside."""
    if not record.source.arguments or record.spec.origin:
        return None
    if record.spec.applied_from:
        words = ["netemb", "apply", record.spec.applied_from, *record.source.arguments]
        return shlex.join([*words, "--out", f"run-{record.id}"])
    return _training(record)


def retraining(record: Record) -> str:
    """The command that trains a model with this run's settings on its network, or else the Python that does."""
    if record.source.arguments:
        return _training(record)
    spec = record.spec
    given = {"seed": spec.seed, "known": spec.split.known, "hold_out_links": spec.split.hold_out_links} | spec.changes
    settings = ", ".join(f"{name}={value!r}" for name, value in given.items())
    return f"netemb.train(netemb.open_run({record.id!r}).network, {spec.model!r}, {settings})"


def _training(record: Record) -> str:
    spec, split = record.spec, record.spec.split
    words = ["netemb", "train", *record.source.arguments, "--model", spec.model, "--seed", str(spec.seed)]
    for name, value in spec.changes.items():
        words += ["--set", f"{name}={setting_text(value)}"]
    if split.known is not None:
        words += ["--known", str(split.known)]
    if split.column is not None:
        words.append(f"--predict-column={split.column}")
    words += [f"--label={name}={label}" for name, label in split.given]
    words += [f"--add-label={name}={label}" for name, label in split.added]
    if split.hold_out_links:
        words.append("--hold-out-links")
    return shlex.join([*words, "--out", f"run-{record.id}"])
