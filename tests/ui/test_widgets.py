"""What the pages' tables share."""

import pandas as pd

from netemb.ui.widgets import NARROW, narrow_widths


def test_a_narrow_table_gives_its_room_to_the_names_and_then_to_the_class():
    short, long = (
        narrow_widths(pd.DataFrame({"Node": [name], "Class": ["Reinforcement Learning"], "Degree": [3]}))
        for name in ("35", "scipy.optimize._trustregion_constr.minimize")
    )
    assert sum(short.values()) == sum(long.values()) == NARROW
    assert short["Class"] > 2 * long["Class"]
    assert long["Node"] > NARROW / 2
