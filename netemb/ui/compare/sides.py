"""A side of the comparison: one model with one set of settings, over its seeds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import streamlit as st

from netemb.evaluation.links import HeldOutCurves
from netemb.evaluation.protocol import Evaluation
from netemb.evaluation.reconstruction import Reconstruction
from netemb.evaluation.splits import usual_split
from netemb.models import DEFAULT_MODEL, DEFAULT_RIVALS, MODELS
from netemb.runs.result import Record, Result
from netemb.runs.spec import Spec
from netemb.ui import services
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

    @classmethod
    def of(cls, recipe: Spec, stored: list[Record]) -> "Side":
        records = [record for record in stored if replace(record.spec, seed=0) == recipe]
        return cls(recipe, sorted(records, key=lambda record: record.spec.seed))

    @property
    def title(self) -> str:
        return self.recipe.title

    @cached_property
    def first(self) -> Result:
        return services.result(self.records[0])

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

    def values(self, key: str) -> list[float]:
        return [record.scores[key].value for record in self.records if key in record.scores]

    def with_links_held_out(self, stored: list[Record]) -> "Side":
        return Side.of(replace(self.recipe, split=replace(self.recipe.split, hold_out_links=True)), stored)


def missing_runs(sides: list[Side]) -> list[Spec]:
    """Seed by seed, so that the first two give a picture."""
    return sorted((spec for side in sides for spec in side.missing()), key=lambda spec: spec.seed)


def pick_sides(opened: OpenNetwork, stored: list[Record]) -> list[Side]:
    """Any model at its defaults, or the settings of any stored run. Defaults go by their model's key in the URL."""
    recipes = {
        model: Spec.of(opened.network, model, split=usual_split(opened.network, kind.uses_labels))
        for model, kind in MODELS.items()
    }
    for record in stored:
        recipe = replace(record.spec, seed=0)
        if recipe not in recipes.values():
            recipes[recipe.id] = recipe
    rival = next(key for key in DEFAULT_RIVALS if opened.network.n_nodes <= (MODELS[key].node_limit or np.inf))
    with st.sidebar:
        keys = [
            st.selectbox(
                label,
                list(recipes),
                list(recipes).index(default),
                lambda key: recipes[key].title,
                key=label.split()[0].lower(),
                bind="query-params",
            )
            for label, default in (("First model", DEFAULT_MODEL), ("Second model", rival))
        ]
    return [Side.of(recipes[key], stored) for key in keys]
