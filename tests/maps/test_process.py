import numpy as np
import pytest

import netemb
from netemb.maps.process import MapProcess
from netemb.maps.projections import project, trustworthiness


@pytest.mark.slow
def test_the_helpers_umap_is_more_trustworthy_than_pca_and_repeats():
    rows, helper = netemb.MODELS["svd"](smoothing=0.8).fit(netemb.planted(600)).embedding_, MapProcess()
    first, again = (helper.project(rows, "UMAP", 2, lambda: None) for _ in range(2))
    helper.close()
    assert np.array_equal(first, again)
    assert trustworthiness(rows, first) > trustworthiness(rows, project(rows, "PCA")) + 0.02
