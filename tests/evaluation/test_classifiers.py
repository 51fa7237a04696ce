"""The protocol's classifiers against scikit-learn's."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from netemb.evaluation.classifiers import by_regression, by_svm
from netemb.features.linear import standard_rows
from netemb.graph.nearest import search


@pytest.mark.filterwarnings("ignore:The least populated")
@pytest.mark.parametrize("sizes", [(200, 203), (380, 25), (100, 150, 70, 1, 30, 3), (9,) * 30])
@pytest.mark.parametrize(
    ("ours", "theirs"), [(by_regression, LogisticRegression(C=10, max_iter=1000)), (by_svm, SVC(C=10))]
)
def test_they_predict_as_scikit_learn_does(ours, theirs, sizes, random):
    labels = 2 * random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    rows = standard_rows(random.normal(size=(len(labels), 11)) + 0.5 * random.normal(size=(60, 11))[labels])
    folds = StratifiedKFold(min(10, max(sizes)), shuffle=True, random_state=0)
    assert np.sum(ours(rows, labels) != cross_val_predict(theirs, rows, labels, cv=folds)) <= 2


@pytest.mark.parametrize(("count", "size"), [(1, 5), (3, 1013), (15, 4001)])
def test_the_nearest_rows_are_those_of_a_full_sort(count, size, random):
    rows = random.normal(size=(size, 4))
    assert np.array_equal(search(rows[:200], rows, count)[0], np.argsort(-rows[:200] @ rows.T)[:, :count])
