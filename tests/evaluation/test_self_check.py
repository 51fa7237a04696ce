import numpy as np
import pytest
from command import netemb_command
from scipy.special import expit
from scipy.stats import binomtest, norm

import netemb
from netemb import InputError
from netemb.evaluation.review import review
from netemb.evaluation.self_check import SelfCheck, calibration_error
from netemb.models.outputs import HeldOut, Predictions


def two_classes(random, count, rate, gap=2):
    """Targets, and probabilities that are right if the classes are equally common."""
    targets = (random.random(count) < rate).astype(int)
    proba = expit(gap * (random.normal(size=count) + gap * (targets - 0.5)))
    return targets, np.column_stack([1 - proba, proba])


def scores_of(targets, proba, **rivals):
    return SelfCheck(HeldOut(targets, proba, rivals, False), ["a", "b"]).scores()


def test_intervals_hold_the_truth(random, monkeypatch):
    # These cases are independent, as folds are not.
    monkeypatch.setattr("netemb.evaluation.self_check.SHARED_LABELS", 1)
    truth = scores_of(*two_classes(random, 100_000, 0.3))
    assert truth["cv_roc_auc"].value == pytest.approx(norm.cdf(2 / 2**0.5), abs=0.003)
    samples = [scores_of(*two_classes(random, 80, 0.3)) for _ in range(60)]
    for key in ("cv_accuracy", "cv_roc_auc", "cv_average_precision"):
        low, high = np.transpose([sample[key].interval for sample in samples])
        assert np.mean((low <= truth[key].value) & (truth[key].value <= high)) >= 0.9
        assert np.mean(high - low) < 7 * np.std([sample[key].value for sample in samples])
    accuracy = samples[0]["cv_accuracy"]
    wilson = binomtest(round(80 * accuracy.value), 80).proportion_ci(method="wilson")
    assert accuracy.interval == pytest.approx(wilson, abs=1e-3)


def test_the_calibration_error_tells_honest_from_bold(random):
    targets, proba = two_classes(random, 20_000, 0.5)
    assert calibration_error(proba, targets) < 0.01
    assert calibration_error(proba.round(), targets) == pytest.approx(np.mean(proba.argmax(axis=1) != targets))


@pytest.mark.parametrize(("rate", "lead"), [(0.5, "cv_accuracy"), (0.05, "cv_average_precision")])
def test_a_rare_class_leads_with_average_precision_and_the_best_rival_is_the_floor(rate, lead, random):
    targets, proba = two_classes(random, 400, rate)
    scores = scores_of(targets, proba, blind=random.permutation(proba), perfect=np.eye(2)[targets])
    assert (next(iter(scores)), scores[lead].floor_name, scores[lead].floor) == (lead, "perfect", 1)


@pytest.mark.parametrize("model", ["influence", "label-propagation"])
def test_the_self_check_agrees_with_the_hidden_truth(model):
    scores = netemb.train(netemb.planted(900, 3, 4, 0.6).replace(attributes=None), model, known=0.3).scores
    low, high = scores["cv_accuracy"].interval
    assert 0.4 < low < scores["micro_f1"].value < high < low + 0.18


@pytest.mark.slow
def test_labels_of_pure_noise_are_not_flattered(random):
    links, found = netemb.planted(300, 2).adjacency, []
    for _ in range(4):
        network = netemb.Network(
            links, random.normal(size=(300, 40)), np.where(np.arange(300) < 150, random.integers(2, size=300), -1)
        )
        run = netemb.train(network, "influence", rounds=0, dimension=2)
        found.append([run.scores["cv_roc_auc"].value, run.predictions.probability[150:].mean()])
    assert np.mean(found, axis=0).tolist() == pytest.approx([0.5, 0.54], abs=0.07)


def test_the_command_prints_the_self_check_with_every_label_known(tmp_path, capsys):
    assert netemb_command("train", "karate", "--model", "influence", "--out", tmp_path / "run") == 0
    said, run = capsys.readouterr().out, netemb.open_run(tmp_path / "run")
    assert "{:.3f} [{:.3f}, {:.3f}]".format(run.scores["cv_roc_auc"].value, *run.scores["cv_roc_auc"].interval) in said
    assert f"This model said {run.reliability.probability[0]:.2f}" in said


def test_a_base_rate_corrects_the_precision_that_a_biased_sample_promises(random):
    targets, proba = two_classes(random, 40_000, 0.02)
    predictions = Predictions(proba, ["fine", "fraud"], np.full(40_000, -1))
    plain, corrected = review(predictions, 800, label="fraud"), review(predictions, 800, 0.02)
    true = targets[corrected.nodes[:800]]
    assert (corrected.precision, corrected.recall) == pytest.approx((true.mean(), true.sum() / targets.sum()), abs=0.04)
    assert plain.precision > true.mean() + 0.3
    assert "fair sample" in str(plain)


def test_a_ranking_needs_a_base_rate_and_then_gives_the_precision(random):
    (targets, proba), members = two_classes(random, 20_000, 0.05), two_classes(random, 400, 1)[1]
    held_out = HeldOut(np.repeat([1, 0], [400, 2000]), np.vstack([members, proba[:2000]]), {}, True)
    predictions = Predictions(proba, ["fine", "fraud"], np.full(20_000, -1), ranked=1, held_out=held_out)
    found = review(predictions, 1000, 0.05)
    assert found.precision == pytest.approx(targets[found.nodes[:1000]].mean(), abs=0.06)
    assert (np.diff(found.precisions) < 1e-12).all()
    for arguments, message in (((10,), "base rate"), ((0, 0.1), "from 1 to 20,000"), ((5, 2), "2 is 200%")):
        with pytest.raises(InputError, match=message):
            review(predictions, *arguments)


def test_one_label_gives_no_self_check_and_labels_at_random_rank_no_better_than_chance(small):
    def scores(members):
        labels = np.where(np.isin(np.arange(240), members), 0, -1)
        return netemb.train(small.replace(labels=labels, attributes=None), "influence", rounds=0).scores

    assert "cv_roc_auc" not in scores([7])
    low, high = scores(np.random.default_rng(1).choice(240, 12))["cv_roc_auc"].interval
    assert low < 0.5 < high
