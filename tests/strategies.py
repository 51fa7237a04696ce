import numpy as np
from hypothesis import strategies as st

from netemb import Network


@st.composite
def networks(draw, fewest=3, most=30):
    """Small networks with a link and a known label, and any kind of attributes."""
    random = np.random.default_rng(draw(st.integers(0, 10_000)))
    count = draw(st.integers(fewest, most))
    adjacency = np.triu(random.random((count, count)) < draw(st.sampled_from([0.03, 0.2, 0.9])), 1)
    adjacency[0, 1] = True
    shape = (count, draw(st.integers(1, 6)))
    attributes = draw(
        st.sampled_from(
            [None, random.random(shape) < 0.3, random.poisson(0.7, shape), random.normal(0, 1e9, shape), np.ones(shape)]
        )
    )
    labels = random.integers(-1, draw(st.integers(1, 4)), count)
    labels[0] = 0
    return Network(adjacency * random.integers(1, 5, adjacency.shape), attributes, labels)
