"""Attributes as a bag of words, for the models that know no other kind."""

import numpy as np
from scipy import sparse

from netemb.core.matrices import hstack, with_values
from netemb.core.network import Network
from netemb.features.scaling import Scaler


def bag_of_words(network: Network) -> sparse.csr_array:
    """(n, m) of ones. A measurement gives two words, for above and below its middle, so that none is lost."""
    features = Scaler.fit(network).transform(network)
    words = with_values(features.words, np.ones(features.words.nnz))
    sides = (sparse.csr_array(side) for side in (features.reals > 0, features.reals < 0))
    return hstack([words, *sides], np.float64)
