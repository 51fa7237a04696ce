import numpy as np
import pytest
from sklearn.preprocessing import normalize

from netemb.core.sampling import sample
from netemb.maps import groups, projections
from netemb.maps.placing import placed


def test_the_rest_land_among_their_own_kind_and_never_between_clusters(random):
    kinds = random.integers(6, size=20_000)
    embedding, fitted = np.eye(8)[kinds] + random.normal(0, 0.12, (20_000, 8)), sample(20_000, 1_500)
    spots = 100.0 * np.column_stack([kinds, kinds % 2])[fitted] + random.random((1_500, 2))
    positions = placed(embedding, fitted, spots)
    np.testing.assert_allclose(positions[fitted], spots, atol=1e-4)
    assert np.mean(positions[:, 0] // 100 == kinds) > 0.999
    assert (positions % 100).max() < 1.001


def test_placing_is_nearly_as_true_as_an_exact_search(random):
    sphere = normalize(np.column_stack([random.uniform(-1, 1, (10_000, 2)), np.ones(10_000)]))
    fitted = sample(10_000, 2_000)
    exact = sphere[fitted[(sphere @ sphere[fitted].T).argmax(axis=1)], :2]
    errors = [
        np.linalg.norm(found - sphere[:, :2], axis=1) for found in (placed(sphere, fitted, sphere[fitted, :2]), exact)
    ]
    assert errors[0].mean() < errors[1].mean()
    assert errors[0].max() < 1.5 * errors[1].max()


def test_a_map_of_equal_vectors_is_no_more_trustworthy_than_chance(random):
    assert projections.trustworthiness(np.ones((300, 4)), random.random((300, 2))) == pytest.approx(0.5, abs=0.02)


def test_groups_outlive_the_server_and_only_the_oldest_are_let_go(home, karate, small, monkeypatch):
    monkeypatch.setattr(groups, "ON_DISK", 3)
    ids = [groups.Groups(home).keep(karate, np.arange(34) < size) for size in range(2, 6)]
    found = [groups.Groups(home).members(karate, group) for group in ids]
    assert sum(members is None for members in found) == 1
    assert found[-1].tolist() == [0, 1, 2, 3, 4]
    assert groups.Groups(home).members(small, ids[-1]) is groups.Groups(home).members(karate, "../x") is None
