import numpy as np
import pytest
from scipy import sparse
from scipy.stats import rankdata
from sklearn.utils.extmath import randomized_svd

from netemb import Network
from netemb.core.matrices import dense
from netemb.features import scaling
from netemb.features.decomposition import truncated_svd
from netemb.features.scaling import Scaler


def described(columns):
    return Network(sparse.eye_array(columns.shape[0], k=1), columns)


def features(columns):
    scaler = Scaler.fit(described(columns))
    found = scaler.transform(described(columns))
    return found, dense(scaler.weighted(found))


def test_features_do_not_depend_on_a_columns_unit(random):
    columns = np.hstack([random.poisson(0.3, (50, 4)), random.normal(size=(50, 2))])
    plain, scaled = (features(columns * unit) for unit in (1, [1, 10, 1e9, 1e-9, 1e9, 3]))
    assert (plain[0].words.shape[1], plain[0].reals.shape[1]) == (4, 2)
    np.testing.assert_allclose(plain[1], scaled[1], atol=1e-6)


def test_common_words_stay_words_in_a_vocabulary_of_weights(random):
    weights = random.random((60, 150)) * (random.random((60, 150)) < np.linspace(0.1, 0.7, 150))
    assert features(weights)[0].reals.shape[1] == 0
    assert features(weights[:, -5:])[0].reals.shape[1] == 5


@pytest.mark.parametrize(("knots", "error"), [(10_000, 1e-6), (50, 0.08)])
def test_measurements_become_scipys_ranks_standardised(knots, error, random, monkeypatch):
    monkeypatch.setattr(scaling, "MAX_KNOTS", knots)
    monkeypatch.setattr(scaling, "MIN_COLUMN_KNOTS", knots)
    columns = np.column_stack(
        [random.lognormal(0, 5, 900), random.poisson(3, 900), np.maximum(random.normal(size=900), -0.5)]
    )
    ranks = rankdata(columns, axis=0)
    np.testing.assert_allclose(dense(features(columns)[0].reals), (ranks - ranks.mean(0)) / ranks.std(0), atol=error)


def test_a_row_is_scaled_the_same_whatever_rows_come_with_it(random):
    columns = np.hstack([random.poisson(0.3, (50, 4)), random.normal(size=(50, 2))])
    scaler, extreme = Scaler.fit(described(columns)), np.full((30, 6), [9, 9, -1, 9, 1e9, -1e9])
    later = dense(scaler.weighted(scaler.transform(described(np.vstack([columns[:20], extreme])))))
    np.testing.assert_allclose(later[:20], features(columns)[1][:20])
    assert np.abs(later).max() < 2


def test_vectors_stay_dense_and_are_scaled_as_the_same_numbers_would_be(random):
    vectors = random.normal(size=(80, 20)).astype(np.float32)
    (found, rows), (_, sparse_rows) = features(vectors), features(sparse.csr_array(vectors))
    assert (type(found.reals), found.reals.dtype) == (np.ndarray, np.float32)
    np.testing.assert_allclose(rows, sparse_rows, atol=1e-6)


@pytest.mark.parametrize(("shape", "rank"), [((300, 60), 60), ((60, 300), 60), ((300, 60), 5), ((300, 14), 14)])
def test_the_svd_is_scikit_learns_and_its_basis_gives_back_its_rows(shape, rank, random):
    matrix = (random.normal(size=(shape[0], rank)) @ random.normal(size=(rank, shape[1]))).astype(np.float32)
    rows, basis = truncated_svd(matrix, 10, np.random.default_rng(1))
    left, strengths, _ = randomized_svd(matrix, 10, n_iter=5, random_state=np.random.default_rng(1).integers(2**31))
    np.testing.assert_allclose(rows, left * strengths, atol=2e-3)
    np.testing.assert_allclose(matrix @ basis, rows, atol=2e-3)
