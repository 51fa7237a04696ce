"""Small files that the browser saves by itself. Streamlit drops a download's file while a page keeps redrawing."""

from collections.abc import Mapping

import streamlit as st

_SCRIPT = """export default ({ parentElement, data }) => {
    const row = parentElement.querySelector(".saver");
    data.forEach(([label, name, text], at) => {
        const link = row.children[at] ?? row.appendChild(document.createElement("a"));
        const href = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
        Object.assign(link, { textContent: label, download: name, href });
    });
}"""


def show(key: str, files: Mapping[str, tuple[str, bytes]]) -> None:
    """files: by each link's label, a name and UTF-8 text."""
    mount = st.components.v2.component(
        "netemb_saver", html='<div class="saver"></div>', js=_SCRIPT, isolate_styles=False
    )
    mount(key=key, data=[[label, name, text.decode()] for label, (name, text) in files.items()], width="content")
