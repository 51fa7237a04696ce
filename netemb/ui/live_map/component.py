"""What the browser is told to draw, and what its gestures do."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import plotly
import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit import runtime
from streamlit.components.v1 import declare_component

from netemb.core.network import Network
from netemb.figures import theme
from netemb.figures.colouring import Categories, Colouring
from netemb.figures.maps import Emphasis, Panel, flat_figure, solid_figure
from netemb.figures.paint import paint_of
from netemb.ui import place, text
from netemb.ui.selection import Selection

SCRIPTS = Path(__file__).with_name("browser")
CAPTION_SAMPLE = 50_000
# Inline code is sent again with every change, so this only fetches the real one. One promise keeps the calls in order.
# Streamlit cleans up when the map leaves the page, but also after a call that another has overtaken.
LOADER = """let loading;
export default call => {
    const parent = call.parentElement;
    let isDropped = false;
    (loading ??= import(new URL(JSON.parse(call.data).script, document.baseURI))).then(
        ({ update }) => !isDropped && parent.isConnected && update(call),
        () => (parent.textContent = "The map could not be loaded. Reload the page."),
    );
    return () => {
        isDropped = true;
        if (!parent.isConnected) parent.liveMap?.close();
    };
}"""


def show(
    key: str,
    panels: Sequence[Panel],
    colouring: Colouring,
    network: Network,
    note: str,
    height: int,
    emphasis: Emphasis | None = None,
    legend: bool = True,
    nodes: np.ndarray | None = None,
) -> None:
    """A three-dimensional panel must be the only one. With `nodes`, panels hold only those, and take no clicks."""
    paint, hidden = paint_of(colouring), place.here().hidden if legend else ()
    rows = slice(None) if nodes is None else nodes
    scene: dict[str, Any] = {"height": height, "description": note, "name": key, "panels": []}
    if panels[0].positions.shape[1] == 3:
        scene["figure"] = solid_figure(panels[0], paint, network.display_names, emphasis, hidden)
    else:
        names, ranks = _names(network) if nodes is None else _names_of(network, nodes)
        served = _served if nodes is None else _inline
        scene |= {
            "figure": flat_figure(panels, paint, emphasis, hidden, legend),
            "panels": [_panel(panel, f"{key} {at}", served) for at, panel in enumerate(panels)],
            "names": served(names, f"{key} names"),
            "ranks": served(ranks, f"{key} ranks"),
            "codes": served(paint.codes[rows].tobytes(), f"{key} codes"),
            "values": None if paint.values is None else served(paint.values[rows].tobytes(), f"{key} values"),
            "title": paint.title,
            "marks": [vars(mark) | {"hidden": mark.id in hidden} for mark in paint.marks],
            "lit": emphasis and _bits(emphasis.lit, network.n_nodes),
            "focus": emphasis and emphasis.focus,
            "accent": theme.ACCENT,
            "selects": nodes is None,
        }
    # The browser shows a gesture before it is heard, so each must be answered, even if it changed nothing.
    scene["heard"] = st.session_state.get("gestures", 0)
    _mount(key, scene, on_gesture_change=lambda: _hear(key, network))
    text.write(note)


def show_placeholder(key: str, message: str, height: int) -> None:
    """It holds a map's place, and has the browser load its code before the first picture is due."""
    _mount(key, {"message": message, "height": height})


def _mount(key: str, scene: dict[str, Any], **callbacks: Any) -> None:
    mount = st.components.v2.component("netemb_map", js=LOADER, isolate_styles=False)
    mount(key=key, data=to_json_plotly(scene | _addresses()), **callbacks)


def show_gestures(is_solid: bool = False) -> None:
    """What stands beside a map until something is selected."""
    gestures = {
        "Click": "a node for its neighbours",
        "Drag": "round a group to select it",
        "Shift": "adds to the group",
        "Scroll": "to zoom, and names appear",
        "Right-drag": "or Alt-drag to pan",
        "Legend": "hides or shows a class",
    }
    if is_solid:
        gestures = {
            "Click": gestures["Click"],
            "Drag": "to turn the map",
            "Scroll": "to zoom",
            "Legend": gestures["Legend"],
        }
    rows = "".join(f"<b>{gesture}</b><span>{effect}</span>" for gesture, effect in gestures.items())
    st.html(f'<div class="gestures">{rows}</div>')


def _hear(key: str, network: Network) -> None:
    if not (gesture := st.session_state[key].get("gesture")):
        return
    st.session_state["gestures"] = st.session_state.get("gestures", 0) + 1
    if "mark" in gesture:
        place.go(hidden=tuple(sorted(set(place.here().hidden) ^ {gesture["mark"]})))
    elif "bits" in gesture:
        bits = np.unpackbits(np.frombuffer(base64.b64decode(gesture["bits"]), np.uint8), count=network.n_nodes)
        Selection(network).take(np.flatnonzero(bits), gesture["add"])
    else:
        Selection(network).take(np.array([gesture["node"]]), gesture["add"])


def _inline(content: bytes, _: str) -> str:
    """For a training run's few nodes, whose next scene would come before a file had been fetched."""
    return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"


def _panel(panel: Panel, slot: str, served: Callable[[bytes, str], str]) -> dict[str, Any]:
    links = None if panel.links is None else served(panel.links.astype(np.int32).tobytes(), f"{slot} links")
    return {
        "id": panel.id,
        "positions": served(panel.positions.astype(np.float32, copy=False).tobytes(), f"{slot} positions"),
        "links": links,
        "captions": _captions(panel.captions, panel.positions) if panel.captions else [],
        "named": not panel.is_inset,
    }


def _captions(groups: Categories, positions: np.ndarray) -> list[dict[str, Any]]:
    """At each group's median, the larger groups first."""
    (codes, names), nodes = groups.pooled, np.arange(0, len(positions), 1 + len(positions) // CAPTION_SAMPLE)
    return [
        {"text": theme.shortened(names[code], 32), "at": np.median(positions[nodes[codes[nodes] == code]], axis=0)}
        for code in groups.counts(nodes)
        if code >= 0
    ]


def _bits(nodes: np.ndarray, n_nodes: int) -> str:
    is_member = np.zeros(n_nodes, bool)
    is_member[nodes] = True
    return base64.b64encode(np.packbits(is_member).tobytes()).decode()


@lru_cache(maxsize=2)
def _names(network: Network) -> tuple[bytes, bytes]:
    return _names_of(network, np.arange(network.n_nodes))


def _names_of(network: Network, nodes: np.ndarray) -> tuple[bytes, bytes]:
    """The names as JSON, and a byte for each that says how soon it appears: the best-linked first."""
    names = json.dumps([network.display_names[node] for node in nodes], separators=(",", ":"))
    return names.encode(), np.minimum(12 * np.log2(1 + network.degrees[nodes]), 255).astype(np.uint8).tobytes()


def _served(content: bytes, slot: str) -> str:
    """An address that changes only with the content. Streamlit lets it go when no page shows it any more."""
    return runtime.get_instance().media_file_mgr.add(content, "application/octet-stream", slot).lstrip("/")


@st.cache_resource(show_spinner=False)
def _addresses() -> dict[str, str]:
    """Streamlit serves a declared component's folder. The names carry versions, as browsers keep those files."""
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(SCRIPTS.iterdir()))).hexdigest()[:8]
    ours = declare_component(version, path=SCRIPTS)
    theirs = declare_component(f"plotly-{plotly.__version__}", path=Path(plotly.__file__).with_name("package_data"))
    return {"script": f"component/{ours.name}/map.js", "plotly": f"component/{theirs.name}/plotly.min.js"}
