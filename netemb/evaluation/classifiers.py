"""The protocol's two classifiers, cross-validated. They solve scikit-learn's problems to its tolerances.

Its own take several times as long here: its SVM works the kernel out again for every fold, and its regression makes
five passes over the rows at each step.
"""

from collections.abc import Callable

import numba
import numpy as np
from scipy.optimize import minimize
from sklearn.model_selection import StratifiedKFold

from netemb.core.cores import by_rows, each, on_cores

FOLDS, C = 10, 10.0
SVM_TOLERANCE, MAX_SVM_STEPS = 1e-3, 200_000
LBFGS = {"maxiter": 1000, "maxls": 50, "gtol": 1e-4, "ftol": 64 * np.finfo(float).eps}
_NEVER = np.float32(1e30)


def _out_of_fold(predict: Callable[[np.ndarray, np.ndarray], np.ndarray], labels: np.ndarray) -> np.ndarray:
    """Each node's class, as predicted by the stratified fold that left it out."""
    splitter = StratifiedKFold(min(FOLDS, np.bincount(labels).max()), shuffle=True, random_state=0)
    predicted = np.empty_like(labels)
    with on_cores():
        each(lambda fold: np.put(predicted, fold[1], predict(*fold)), splitter.split(labels, labels))
    return predicted


def by_regression(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """As LogisticRegression(C=10), which gives two classes one set of slopes."""
    rows = np.ascontiguousarray(rows, np.float32)

    def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        classes, targets = np.unique(labels[train], return_inverse=True)
        free = len(classes) if len(classes) > 2 else 1

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, intercepts = point[:-free].reshape(free, -1), point[-free:]
            by_slope, by_intercept = np.zeros(slopes.shape, np.float32), np.zeros(free)
            value = _log_loss(rows, train, targets, slopes.astype(np.float32), intercepts, by_slope, by_intercept)
            gradient = np.append(by_slope + slopes / C, by_intercept)
            return (value + np.vdot(slopes, slopes) / 2 / C) / len(train), gradient / len(train)

        point = minimize(loss, np.zeros(free * (rows.shape[1] + 1)), jac=True, method="L-BFGS-B", options=LBFGS).x
        logits = rows[test] @ point[:-free].reshape(free, -1).T + point[-free:]
        return classes[logits.argmax(axis=1) if free > 1 else (logits[:, 0] > 0) * (len(classes) - 1)]

    return _out_of_fold(predict, labels)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _log_loss(
    rows: np.ndarray, nodes: np.ndarray, targets: np.ndarray, slopes: np.ndarray, intercepts: np.ndarray,
    by_slope: np.ndarray, by_intercept: np.ndarray,
) -> float:  # fmt: skip
    """Summed over the nodes, with its gradient in the last two. Of two classes, the first has the logit 0.

    It takes four nodes at a time, so that the slopes are read and written a quarter as often.
    """
    fixed, total, last = int(len(slopes) == 1), 0.0, len(nodes) - 1
    odds = np.zeros((4, len(slopes) + fixed), np.float32)
    for first in range(0, len(nodes), 4):
        a, b = np.uint64(nodes[first]), np.uint64(nodes[min(first + 1, last)])
        c, d = np.uint64(nodes[min(first + 2, last)]), np.uint64(nodes[min(first + 3, last)])
        for label in range(len(slopes)):
            for_a = for_b = for_c = for_d = np.float32(intercepts[label])
            for at in range(rows.shape[1]):
                slope = slopes[label, at]
                for_a, for_b = for_a + rows[a, at] * slope, for_b + rows[b, at] * slope
                for_c, for_d = for_c + rows[c, at] * slope, for_d + rows[d, at] * slope
            place = label + fixed
            odds[0, place], odds[1, place], odds[2, place], odds[3, place] = for_a, for_b, for_c, for_d
        wholes = 1.0
        for case in range(4):
            odds[case, 0] *= 1 - fixed
            counts, target = np.float32(first + case <= last), targets[min(first + case, last)]
            highest, whole = odds[case, 0], np.float32(0)
            for label in range(odds.shape[1]):
                highest = max(highest, odds[case, label])
            total += counts * (highest - odds[case, target])
            for label in range(odds.shape[1]):
                odds[case, label] = np.exp(odds[case, label] - highest)
                whole += odds[case, label]
            wholes *= float(whole) if counts else 1.0
            for label in range(odds.shape[1]):
                odds[case, label] = counts * (odds[case, label] / whole - np.float32(label == target))
        total += np.log(wholes)
        for label in range(len(slopes)):
            place = label + fixed
            for_a, for_b, for_c, for_d = odds[0, place], odds[1, place], odds[2, place], odds[3, place]
            by_intercept[label] += for_a + for_b + for_c + for_d
            for at in range(rows.shape[1]):
                by_slope[label, at] += (
                    for_a * rows[a, at] + for_b * rows[b, at] + for_c * rows[c, at] + for_d * rows[d, at]
                )
    return total


def by_svm(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """As SVC(C=10): an RBF kernel, and a vote among all pairs of classes. The kernel is n x n, so n is a sample."""
    order = np.argsort(labels, kind="stable")
    (classes, starts), places = np.unique(labels[order], return_index=True), np.argsort(order)
    rows, kernel = rows[order].astype(np.float32), np.empty((len(rows), len(rows)), np.float32)
    gamma, squares = 1 / (rows.shape[1] * float(rows.var()) or 1), np.einsum("ij,ij->i", rows, rows)

    def fill(part: slice) -> None:
        np.exp((squares[part, None] + squares - 2 * rows[part] @ rows.T).clip(0) * -gamma, out=kernel[part])

    def predict(_: np.ndarray, test: np.ndarray) -> np.ndarray:
        return classes[_votes(kernel, np.append(starts, len(rows)), places[test]).argmax(axis=1)]

    by_rows(fill, len(rows), 64)
    return _out_of_fold(predict, labels)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _votes(kernel: np.ndarray, starts: np.ndarray, test: np.ndarray) -> np.ndarray:
    """(test, classes). The kernel's rows are in the order of their classes, which begin at `starts`."""
    votes, bounds = np.zeros((len(test), len(starts) - 1), np.int32), np.full(len(kernel), np.float32(C))
    for node in test:
        bounds[node] = 0
    for first in range(len(starts) - 1):
        for second in range(first + 1, len(starts) - 1):
            spans = (starts[first], starts[first + 1], starts[second], starts[second + 1])
            weights, intercept = _separate(kernel, spans, bounds)
            row = np.empty_like(weights)
            for case, node in enumerate(test):
                _take(kernel[node], spans, row)
                side = np.float32(intercept)
                for at in range(len(row)):
                    side += weights[at] * row[at]
                votes[case, first if side > 0 else second] += 1
    return votes


@numba.njit(cache=True, nogil=True)
def _take(values: np.ndarray, spans: tuple[int, int, int, int], out: np.ndarray) -> None:
    first, second, size = values[spans[0] : spans[1]], values[spans[2] : spans[3]], spans[1] - spans[0]
    rest = out[size:]
    for at in range(size):
        out[at] = first[at]
    for at in range(len(rest)):
        rest[at] = second[at]


@numba.njit(cache=True, nogil=True)
def _place_of_largest(values: np.ndarray) -> int:
    """For values of at least 0, whose bits are in the same order. Unlike floats, those are compared many at a time."""
    bits, largest, place = values.view(np.int32), np.int32(0), np.int32(0)
    for at in range(len(bits)):
        largest = max(largest, bits[at])
    for at in range(len(bits)):
        place = max(place, np.int32(at * (bits[at] == largest)))
    return int(place)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _separate(kernel: np.ndarray, spans: tuple[int, int, int, int], bounds: np.ndarray) -> tuple[np.ndarray, float]:
    """Two classes' signed dual weights and the intercept, by SMO with Fan, Chen and Lin's choice of pairs."""
    size = spans[1] - spans[0]
    count, zero = size + spans[3] - spans[2], np.float32(0)
    weights, high, low, slopes = (
        np.zeros(count, np.float32),
        np.empty(count, np.float32),
        np.empty(count, np.float32),
        np.empty(count, np.float32),
    )
    scores, own, other = np.empty(count, np.float32), np.empty(count, np.float32), np.empty(count, np.float32)
    _take(bounds, spans, scores)
    for at in range(count):
        slopes[at] = 1 if at < size else -1
        high[at], low[at] = (scores[at], zero) if at < size else (zero, -scores[at])
    bottom = np.float32(-2)
    for _ in range(MAX_SVM_STEPS):
        for at in range(count):
            scores[at] = max(slopes[at] - bottom + np.float32(100), zero) if weights[at] < high[at] else zero
        rising = _place_of_largest(scores)
        top = slopes[rising] if weights[rising] < high[rising] else -_NEVER
        _take(kernel[spans[0] + rising if rising < size else spans[2] + rising - size], spans, own)
        violating = 0
        for at in range(count):
            gap = max(top - slopes[at], zero) if weights[at] > low[at] else zero
            scores[at] = gap * gap / max(np.float32(1) - own[at], np.float32(1e-9))
            violating += int(gap >= np.float32(SVM_TOLERANCE))
        if not violating:
            break
        falling = _place_of_largest(scores)
        _take(kernel[spans[0] + falling if falling < size else spans[2] + falling - size], spans, other)
        bottom = slopes[falling]
        step = (top - bottom) / max(np.float32(2) - np.float32(2) * own[falling], np.float32(1e-9))
        up, down = high[rising] - weights[rising], weights[falling] - low[falling]
        step = min(step, up, down)
        weights[rising] = high[rising] if step == up else weights[rising] + step
        weights[falling] = low[falling] if step == down else weights[falling] - step
        for at in range(count):
            slopes[at] -= step * (own[at] - other[at])
    # The intercept lies between the slopes of those that can rise and of those that can fall.
    top, bottom = -_NEVER, _NEVER
    for at in range(count):
        top = max(top, slopes[at]) if weights[at] < high[at] else top
        bottom = min(bottom, slopes[at]) if weights[at] > low[at] else bottom
    return weights, float(top + bottom) / 2
