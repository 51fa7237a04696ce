"""A run's fitted model on a later version of its network, with no training."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from netemb.core.errors import InputError, listed
from netemb.core.labels import folded, labelled_by_column
from netemb.core.network import UNKNOWN, Network
from netemb.evaluation.splits import Parts, Split
from netemb.graph.growth import Growth
from netemb.models import model_class
from netemb.models.outputs import Predictions
from netemb.runs.changes import LISTED, Changes
from netemb.runs.command import retraining
from netemb.runs.predictions import as_fitted
from netemb.runs.result import Fitted, Record, Result
from netemb.runs.runner import scored
from netemb.runs.source import Source


def apply_refusal(record: Record) -> str | None:
    spec = record.spec
    kind = model_class(spec.model)
    if reason := kind(**{name: value for name, value in spec.parameters if name in kind.parameters()}).apply_refusal():
        return reason
    if not spec.is_current:
        cause = "was stored without its weights" if spec.revision == 0 else f"is of another revision of {kind.title}"
        return f"The run {record.id} {cause}, so it cannot be applied. Train it again with: {retraining(record)}"
    return None


def fitted_model(result: Result) -> Fitted:
    if reason := apply_refusal(result.record):
        raise InputError(reason)
    assert result.fitted is not None
    return result.fitted


def apply(
    result: Result, network: Network, later: Network, source: Source, checkpoint: Callable[[], None] = lambda: None
) -> tuple[Result, Network]:
    """The run for the later network, and that network as the run stores it."""
    spec, fitted, start = result.record.spec, fitted_model(result), time.perf_counter()
    by_name = Growth(network, later)
    if by_name.is_new.all():
        raise InputError(
            f"This is no later version of the run's network, as they share no node. The run's names look like "
            f"{network.names[0]!r}, and these like {later.names[0]!r}."
        )
    later, notes = _with_layers(by_name, fitted.layers)
    if later.hash == network.hash:
        return replace(result, changes=Changes(notes=["The network is unchanged, so this is the same run."])), network

    parts = _parts(spec.split, spec.seed, result.outputs.predictions, Growth(network, later))
    earlier = spec.split.apply(network, spec.seed).visible if spec.split.hold_out_links else network
    growth = Growth(*(as_fitted(result, version) for version in (earlier, parts.visible)))
    spec = replace(
        spec, network=later.hash, split=replace(spec.split, hold_out_links=False), applied_from=result.record.id
    )
    model = spec.build()
    if "device" in model.parameters():
        model.set_params(device="cpu")
    checkpoint()
    model.apply(growth, fitted.state, result.outputs)

    regions = found.regions if (found := result.evaluation.communities) else None
    applied = scored(spec, source, model, parts, time.perf_counter() - start, lambda _: checkpoint(), regions)
    notes += _notes(growth, fitted.schema.unused(parts.visible), result, applied)
    changes = _changes(Growth(network, later), result, applied, notes)
    fitted = replace(fitted, reading=later.reading or fitted.reading, state=model.state_)
    return replace(applied, fitted=fitted, changes=changes), later


def _with_layers(growth: Growth, needed: list[str]) -> tuple[Network, list[str]]:
    """A view that was given beside the network stays as it was, unless the later network brings its own."""
    before, later = growth.before, growth.after
    if not (missing := [name for name in needed if name not in later.layers]):
        return later, []
    if others := [name for name in later.layers if name not in before.layers]:
        raise InputError(
            f"The run has the views {listed(map(repr, missing))}, and this network {listed(map(repr, others))}. "
            "Name its files and link types as they were named."
        )
    note = f"This network lacks the views {listed(map(repr, missing))}, so they hold the earlier links alone."
    return later.replace(layers=later.layers | {name: growth.carried(before.layers[name]) for name in missing}), [note]


def _parts(split: Split, seed: int, earlier: Predictions | None, growth: Growth) -> Parts:
    """The model sees the labels that it saw before. If it saw all there were, it sees all there are now."""
    later = growth.after if split.column is None else labelled_by_column(growth.after, split.column)
    if earlier is None:
        return Split(split.known if len(later.known) else None).apply(later, seed)
    classes = {folded(name): name for name in earlier.classes}
    listed_classes = {folded(label) for _, label in split.given}
    # A pasted list may speak of other classes than the network does.
    if later.labels is None or not listed_classes <= set(map(folded, later.classes)):
        truth = None
    else:
        classes |= {folded(name): name for name in later.classes if folded(name) not in classes}
        places = {name: at for at, name in enumerate(classes)}
        truth = np.array([*(places[folded(name)] for name in later.classes), UNKNOWN])[later.labels]
    seen = np.where(growth.is_new, UNKNOWN, earlier.seen[growth.origins])
    if truth is not None and len(later.known) and not split.given:
        seen = truth if split.known is None else np.where(seen == UNKNOWN, UNKNOWN, truth)
    was_added = np.isin(growth.origins, [growth.before.positions.get(name, -2) for name, _ in split.added])
    seen = np.where(was_added, earlier.seen[growth.origins], seen)
    if (seen == UNKNOWN).all():
        raise InputError("None of the labels that the run knew is left in this network. Train a new run.")
    return Parts(later.replace(labels=seen, classes=classes.values()), truth, None)


def _notes(growth: Growth, unused: list[str], earlier: Result, applied: Result) -> list[str]:
    notes, names = [], growth.after.names
    if unused and growth.after.blocks:
        notes.append(f"Attributes that the model never saw are not used ({len(unused):,}): {listed(unused, LISTED)}.")
    if len(apart := np.flatnonzero(np.isinf(growth.distances(growth.after.without_negative_links().links)))):
        clues = ["attributes"] * bool(growth.after.blocks) + ["negative links"] * bool(growth.after.n_negative)
        basis = (
            f"only their {' and '.join(clues)} place them" if clues else "the links say nothing of where they belong"
        )
        notes.append(
            f"No path of positive links joins these new nodes to an earlier one, so {basis} ({len(apart):,}): "
            f"{listed((names[node] for node in apart), LISTED)}."
        )
    if (before := earlier.outputs.predictions) and (after := applied.outputs.predictions):
        was = np.where(growth.is_new, UNKNOWN, before.seen[growth.origins])
        if differ := np.count_nonzero(was != after.seen):
            notes.append(f"Known labels that are new, changed or withdrawn: {differ:,}.")
    return notes


def _changes(growth: Growth, earlier: Result, applied: Result, notes: list[str]) -> Changes:
    before, after, flips = growth.before, growth.after, None
    if earlier.outputs.predictions:
        old, new = earlier.predictions.table(before.names), applied.predictions.table(after.names)
        if "predicted" in old and "predicted" in new:
            was, now = old.predicted.to_numpy()[growth.origins], new.predicted.to_numpy()
            nodes = new[~growth.is_new & (was != now)].sort_values("probability", ascending=False, kind="stable").index
            flips = [(after.names[node], was[node], now[node]) for node in nodes]
    kept_links = (growth.carried(before.links) * after.links).nnz // 2
    return Changes(
        [after.names[node] for node in np.flatnonzero(growth.is_new)],
        [before.names[node] for node in np.flatnonzero(growth.places < 0)],
        after.n_links - kept_links,
        before.n_links - kept_links,
        flips,
        notes,
    )
