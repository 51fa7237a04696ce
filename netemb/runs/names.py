"""Names for runs that stand together, which say what sets each apart."""

from collections import Counter
from collections.abc import Collection, Mapping

from netemb.models import model_class
from netemb.runs.spec import Spec

# A box or a heading may show no more of a name than this.
SHOWN = 32


def run_names(specs: Collection[Spec], with_seeds: bool = True) -> dict[str, str]:
    """By id. What all of a model's runs share comes last."""
    notes = {spec.id: spec.notes + _first_own_label(spec, specs) + [f"seed {spec.seed}"] * with_seeds for spec in specs}
    sizes = Counter(spec.model for spec in specs)
    counts = Counter((spec.model, note) for spec in specs for note in notes[spec.id])
    names = {}
    for spec in specs:
        own = sorted(notes[spec.id], key=lambda note: counts[spec.model, note] == sizes[spec.model])
        names[spec.id] = model_class(spec.model).title + (f" ({', '.join(own)})" if own else "")
    return told_apart(names)


def _first_own_label(spec: Spec, specs: Collection[Spec]) -> list[str]:
    """Pasted lists of one length are told apart by a node that is only in this one."""
    given = spec.split.given
    others = [
        other.split.given for other in specs if len(other.split.given) == len(given) and other.split.given != given
    ]
    taken = {entry for other in others for entry in other}
    return [f"with {node}" for node, label in given if others and (node, label) not in taken][:1]


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Where two start alike, each gets the start of its id before it."""
    starts = Counter(name[:SHOWN] for name in names.values())
    return {key: name if starts[name[:SHOWN]] == 1 else f"{key[:6]} · {name}" for key, name in names.items()}
