"""A side of the comparison: one model with one set of settings, over its seeds."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from netemb.core.network import Network
from netemb.evaluation.links import HeldOutCurves
from netemb.evaluation.protocol import Evaluation
from netemb.evaluation.reconstruction import Reconstruction
from netemb.evaluation.splits import usual_split
from netemb.models import DEFAULT_MODEL, DEFAULT_RIVALS, MODELS
from netemb.models.outside import IMPORTED
from netemb.runs.comparing import Matched
from netemb.runs.names import run_names
from netemb.runs.result import Record, Result
from netemb.runs.spec import Spec
from netemb.ui import controls, place, services, text
from netemb.ui.frame import beside_title
from netemb.ui.networks import OpenNetwork

SEEDS = 3


def _curves(result: Result) -> Evaluation:
    """Without what has a row for each node."""
    return Evaluation(reconstruction=result.evaluation.reconstruction, held_out=result.evaluation.held_out)


@dataclass(frozen=True)
class Side:
    """`recipe` is the spec at seed 0, and `records` are its stored runs in the order of their seeds."""

    recipe: Spec
    records: list[Record]
    title: str

    @classmethod
    def of(cls, recipe: Spec, stored: list[Record], title: str = "", asked: str | None = None) -> "Side":
        # Of two imports for one seed, the one asked for counts, or else the newer.
        ordered = sorted(stored, key=lambda record: (record.id == asked, record.created))
        by_seed = {record.spec.seed: record for record in ordered if record.spec.recipe == recipe}
        return cls(recipe, [by_seed[seed] for seed in sorted(by_seed)], title or recipe.title)

    @cached_property
    def shown(self) -> Record:
        """The seed that is mapped: the place's run, or else the first."""
        return next((record for record in self.records if record.id == place.here().run), self.records[0])

    @property
    def first(self) -> Result:
        return services.result(self.shown)

    @property
    def reconstructions(self) -> list[Reconstruction]:
        """Each seed's, where it has one."""
        return [found for record in self.records if (found := services.digest(record, _curves).reconstruction)]

    @property
    def held_out(self) -> list[HeldOutCurves]:
        return [found for record in self.records if (found := services.digest(record, _curves).held_out)]

    def missing(self) -> list[Spec]:
        """The runs that would bring it to three seeds."""
        if not self.recipe.can_be_trained:
            return []
        taken = {record.spec.seed for record in self.records}
        free = [seed for seed in range(SEEDS) if seed not in taken]
        return [replace(self.recipe, seed=seed) for seed in free[: max(SEEDS - len(taken), 0)]]

    def against(self, other: "Side", network: Network) -> list[Matched]:
        """Each seed's scores, on the nodes that it shares with a seed of the other side: the same, if that has it."""
        same = {record.spec.seed: record for record in other.records}
        return [
            services.matched_with(record, same.get(record.spec.seed, rival), network)
            for record, rival in zip(self.records, cycle(other.records))
        ]

    def with_links_held_out(self, stored: list[Record]) -> "Side":
        recipe = replace(self.recipe, split=replace(self.recipe.split, hold_out_links=True))
        if recipe.origin == IMPORTED and recipe != self.recipe:
            # Those are other files, under the same name.
            held_out = (record.spec for record in stored if record.spec.split.hold_out_links)
            recipe = next((spec.recipe for spec in held_out if spec.model == recipe.model), recipe)
        return Side.of(recipe, stored, self.title)


def missing_runs(sides: list[Side]) -> list[Spec]:
    """Seed by seed, so that the first two give a picture."""
    return sorted((spec for side in sides for spec in side.missing()), key=lambda spec: spec.seed)


def _usual(network: Network, model: str) -> Spec:
    return Spec.of(network, model, split=usual_split(network, MODELS[model].uses_labels))


def recipe_key(spec: Spec, network: Network) -> str:
    """For the place. A model at its defaults goes by its own key, which holds on any network."""
    return spec.model if not spec.origin and spec.recipe == _usual(network, spec.model) else spec.recipe.id


def pick_sides(opened: OpenNetwork, stored: list[Record]) -> list[Side] | None:
    """Any model at its defaults, or the settings of any stored run. None, with a message, if one is not here."""
    network, here = opened.network, place.here()
    recipes = {model: _usual(network, model) for model in MODELS}
    for recipe in dict.fromkeys(record.spec.recipe for record in stored):
        recipes[recipe_key(recipe, network)] = recipe
    names = run_names(recipes.values(), with_seeds=False)
    labels = {key: names[recipe.id] for key, recipe in recipes.items()}
    rival = next(key for key in DEFAULT_RIVALS if network.n_nodes <= (MODELS[key].node_limit or np.inf))
    asked = {"first": here.first or DEFAULT_MODEL, "second": here.second or rival}
    asked |= {side: recipe_key(run.spec, network) for side, key in asked.items() for run in stored if run.id == key}
    with beside_title():
        keys = [
            controls.select(side, f"{side.title()} model", labels, key, label_visibility="collapsed", width=340)
            for side, key in asked.items()
        ]
    missing = [key for key, found in zip(asked.values(), keys, strict=True) if not found]
    text.warnings(
        [f"No model is {key!r}, nor are the settings of a stored run. Choose another above." for key in missing]
    )
    chosen = [recipes[key] for key in keys if key]
    if missing:
        return None
    names = run_names(set(chosen), with_seeds=False)
    return [Side.of(recipe, stored, names[recipe.id], here.run) for recipe in chosen]
