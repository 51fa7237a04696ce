"""The slowest modes of a network's links, whose signs and sizes are its communities."""

from functools import partial

import numpy as np
from scipy import sparse

from netemb.core.cores import each
from netemb.core.matrices import entry_rows, gram, turned, with_values
from netemb.graph.products import product

ROUNDS, MAX_PRODUCTS = 4, 200
# How much a round may amplify the strongest mode over the weakest. Past it, float32 would lose the weak ones.
MAX_GAIN = 200
# The last round is only worth its cost where the eigenvalues lie close.
MIN_LAST_DEGREE = 16


def regularised(links: sparse.csr_array, offset: float) -> sparse.csr_array:
    """(D + offset)^-1/2 A (D + offset)^-1/2. The offset keeps stray trees and pairs from passing for communities."""
    scales = (links.sum(axis=1) + offset) ** -0.5
    return with_values(links, (links.data * scales[entry_rows(links)] * scales[links.indices]).astype(np.float32))


def leading_modes(matrix: sparse.csr_array, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` near-eigenvectors of a symmetric, non-negative matrix, as columns, and their falling eigenvalues.

    By Chebyshev-filtered subspace iteration. A round takes more products where the eigenvalues lie close, so it
    reaches far along a chain and wastes nothing on a small world.
    """
    return _filtered(matrix, [_start(matrix.shape[0], count, random)])


def _start(size: int, count: int, random: np.random.Generator) -> np.ndarray:
    return random.standard_normal((size, min(count, size)), dtype=np.float32)


def _filtered(matrix: sparse.csr_array, start: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """It takes the start out of its list, so that the memory is free after the first steps."""
    size, vectors = matrix.shape[0], start.pop()
    top, cut, left = _spectral_radius(matrix), 0.0, MAX_PRODUCTS
    for remaining in range(ROUNDS, 0, -1):
        # The filter damps the eigenvalues from -top to the cut.
        centre, reach = (cut - top) / 2, (cut + top) / 2
        degree = int(
            np.clip(np.arccosh(MAX_GAIN) / np.arccosh(max((top - centre) / reach, 1 + 1e-9)), 2, left // remaining)
        )
        if remaining == 1 and degree < MIN_LAST_DEGREE:
            break
        shifted = ((matrix - centre * sparse.eye_array(size)) * (2 / reach)).astype(np.float32).tocsr()
        earlier, vectors = vectors, product(shifted, vectors, lambda piece, _: np.divide(piece, 2, out=piece))
        for _ in range(degree - 1):
            earlier, vectors = vectors, product(shifted, vectors, partial(_subtract, earlier))
        del earlier
        vectors, values = _ritz_pairs(matrix, vectors)
        top, cut, left = max(top, float(values[0])), max(float(values[-1]), 0), left - degree
    return vectors, values


def _subtract(earlier: np.ndarray, piece: np.ndarray, part: slice) -> None:
    piece -= earlier[part]


def _spectral_radius(matrix: sparse.csr_array) -> float:
    vector = np.ones(matrix.shape[0], np.float32)
    for _ in range(20):
        # Without the lag, it would swing between the two sides of a bipartite network.
        vector = matrix @ vector + 0.2 * vector
        vector /= np.linalg.norm(vector)
    return float(np.linalg.norm(matrix @ vector)) or 1.0


def _ritz_pairs(matrix: sparse.csr_array, span: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sizes, axes = np.linalg.eigh(gram(span, span).astype(float))
    kept = sizes > 1e-7 * sizes[-1]
    whitening = axes[:, kept] / np.sqrt(sizes[kept])
    values, turn = np.linalg.eigh(whitening.T @ gram(span, product(matrix, span)) @ whitening)
    return turned(span, (whitening @ turn[:, ::-1]).astype(np.float32)), values[::-1]


def community_strength(links: sparse.csr_array, random: np.random.Generator) -> float:
    """The second eigenvalue of the links, over that of the same links with their ends dealt out at random."""
    upper = sparse.triu(links).tocoo()
    ends, offset = random.permutation(np.concatenate(upper.coords)).reshape(2, -1), usual_offset(links)
    starts = [_start(links.shape[0], 12, random) for _ in range(2)]

    def second(at: int) -> float:
        matrix = links
        if at:
            shuffled = sparse.csr_array((upper.data * (ends[0] != ends[1]), tuple(ends)), shape=links.shape)
            matrix = (shuffled + shuffled.T).tocsr()
        return np.append(_filtered(regularised(matrix, offset), [starts[at]])[1], 0)[1]

    by_chance, real = each(second, (1, 0))
    return float(real / by_chance) if by_chance > 1e-6 else 1.0


def usual_offset(links: sparse.csr_array) -> float:
    """Half the mean degree."""
    return float(links.sum() / links.shape[0] / 2)
