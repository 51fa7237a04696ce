"""What if some sources had another label, or none. The whole trace is drawn again."""

from dataclasses import dataclass

import streamlit as st

from netemb.core.digits import apart, percent
from netemb.core.errors import listed
from netemb.models.outputs.traces import Trace
from netemb.ui import controls, place, text
from netemb.ui.influence.traced_run import TracedRun

MAX_SOURCES = 200


@dataclass(frozen=True, eq=False)
class WhatIf:
    traced: TracedRun
    actual: Trace

    @property
    def _sources(self) -> dict[str, str]:
        rows = [] if self.actual.is_known else self.actual.sources.head(MAX_SOURCES).itertuples(index=False)
        return {name: f"{self.traced.network.title(name)} ({label}, {percent(share)})" for name, label, share in rows}

    @property
    def _changes(self) -> dict[str, str]:
        classes = [] if self.actual.is_ranking else self.traced.classes
        return {"withdrawn": "withdrawn"} | {f"class {name}": f"labelled {name}" for name in classes}

    @property
    def changed(self) -> tuple[str, ...]:
        sources = self._sources if place.here().what_if else {}
        return tuple(name for name in place.here().what_if if name in sources)

    @property
    def _change(self) -> str:
        return were if (were := place.here().were) in self._changes else "withdrawn"

    @property
    def trace(self) -> Trace:
        """The one to draw."""
        if not self.changed:
            return self.actual
        label = None if self._change == "withdrawn" else self._change.removeprefix("class ")
        return self.traced.what_if(self.actual.node, self.changed, label)

    def show_banner(self) -> None:
        if self.changed:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="supposing"):
                names = listed(map(self.traced.title, self.changed), 3)
                text.write(f"This is a what-if: as if {names} were {self._changes[self._change]}.", "choice")
                st.button("Undo", on_click=lambda: place.go(what_if=()), type="tertiary", icon=":material/undo:")

    def show_controls(self) -> None:
        controls.several("what_if", "These sources", self._sources, placeholder="Choose one or more")
        controls.view_select("were", "were", self._changes)
        with st.container(key="what_if"):
            if self.changed:
                index = self.traced.classes.index(self.actual.prediction)
                before, after = apart(*(trace.classes.proba[index] for trace in (self.actual, self.trace)))
                measure = "influence" if self.actual.is_ranking else "probability"
                text.write(f"The {measure} of {self.actual.prediction} moves from {before} to {after}.", "name")
                text.write(self.trace.sentence(self.traced.title), "lead")
            text.write("Nothing is refitted: all that the model learned, calibration included, is held fixed.")
