"""Pages by Streamlit's own test runner."""

import json
from html import unescape
from pathlib import Path

from streamlit.testing.v1 import AppTest

from netemb.ui.frame import PAGES


def opened(page, **query):
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120).switch_page(PAGES[page][0])
    app.query_params.update(query)
    return app.run()


def said(app):
    """All the page's own text."""
    alerts = [alert.value.replace("\\", "") for kind in (app.info, app.warning, app.error) for alert in kind]
    return unescape(" ".join([*(element.proto.body for element in app.get("html")), *alerts]))


def widget(app, kind, label):
    return next(found for found in getattr(app, kind) if found.label == label)


def scenes(app):
    """What each live map is told to draw."""
    told = [json.loads(json.loads(found.proto.json)) for found in app.get("bidi_component")]
    return [scene for scene in told if "figure" in scene]
