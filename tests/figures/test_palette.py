from itertools import combinations

import numpy as np
import pytest

from netemb.figures.theme import PALETTE, class_colour, class_symbol

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour, vision):
    linear = (np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255) ** 2.2
    x, y, z = np.cbrt(TO_XYZ @ np.clip(vision @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_stay_apart_from_each_other_and_from_both_backgrounds(vision):
    colours = [lab(colour, np.array(VISIONS[vision])) for colour in (*PALETTE, "#FFFFFF", "#171614")]
    assert min(np.linalg.norm(first - second) for first, second in combinations(colours, 2)) > 15


def test_nineteen_classes_all_look_different():
    assert len({(class_colour(index), class_symbol(index)) for index in range(19)}) == 19
