"""Pages by Streamlit's own test runner."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

from netemb.ui.frame import PAGES


def opened(page, **query):
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120).switch_page(PAGES[page][0])
    app.query_params.update(query)
    return app.run()
