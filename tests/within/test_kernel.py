import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

from lifelong import LifelongError
from lifelong.datasets.synthetic import Linear
from lifelong.within import EWA, OGD
from lifelong.within.family import View
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Alternating, DropOne
from lifelong.within.trainer import Trainer


def ragged(dimension, tasks=11, **options):
    source = Linear(tasks=tasks, samples=70, min_samples=1, dimension=dimension, **options)
    return source.load(0).read(0, tasks)


def plain(x, y, step, radius):
    theta, total = np.zeros(x.shape[1]), 0.0
    for row, target in zip(x, y, strict=True):
        error = theta @ row - target
        total += error**2
        theta -= step * 2 * error * row
        if (norm := math.sqrt(theta @ theta)) > radius:
            theta *= radius / norm
    return total / len(y)


class Uncompiled(OGD):
    pass


def drop_one(tasks, trainer, threads=1, cut=None):
    family = DropOne([str(j) for j in range(tasks.features.shape[1])], False, None)
    blocks = [tasks.part(0, cut), tasks.part(cut, len(tasks))] if cut else [tasks]
    return loss_matrix(blocks, family, trainer, threads)


@pytest.mark.parametrize("dimension", [1, 5, 33])
@pytest.mark.parametrize("radius", [0.05, 100], ids=["projecting", "free"])
def test_the_kernel_agrees_with_a_plain_loop(dimension, radius):
    tasks = ragged(dimension)
    masks = np.random.default_rng(0).random((5, dimension)) < np.linspace(0, 1, 5)[:, None]
    trainer = Trainer(OGD, {"step": 0.2, "radius": radius}, "square", 0)
    found = trainer.online_scores(View(tasks, masks)).loss
    expected = [[plain(x * mask, y, 0.2, radius) for mask in masks] for x, y in tasks]
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize("loss", ["square", "absolute", "logistic"])
@pytest.mark.parametrize("parameters", [{}, {"lipschitz": 0.5, "radius": 0.3}])
def test_the_kernel_agrees_with_the_class(loss, parameters):
    tasks = ragged(3, classification=loss == "logistic")
    fast, slow = (drop_one(tasks, Trainer(c, parameters, loss, 0)).loss for c in (OGD, Uncompiled))
    np.testing.assert_allclose(fast, slow, rtol=1e-9)


@pytest.mark.parametrize("learner", [OGD, Uncompiled])
@pytest.mark.parametrize(("loss", "threshold"), [("logistic", 0), ("square", 0.5)])
def test_the_error_rate_counts_wrong_classes_and_half_of_each_tie(learner, loss, threshold):
    def error_rate(x, y):
        online, errors = OGD(3, len(y), loss=loss), 0
        for row, label in zip(x, y, strict=True):
            prediction = online.predict(row)
            errors += 0.5 if prediction == threshold else (prediction > threshold) != label
            online.update(row, label)
        return errors / len(y)

    tasks = ragged(3, classification=True)
    found = drop_one(tasks, Trainer(learner, {}, loss, 0, has_classes=True)).error_rate
    np.testing.assert_allclose(found[:, 0], [error_rate(x, y) for x, y in tasks])


def test_a_regression_has_no_error_rate():
    assert drop_one(ragged(2), Trainer(OGD, {}, "square", 0)).error_rate is None


@pytest.mark.parametrize(("learner", "loss"), [(OGD, "square"), (EWA, "absolute")])
def test_features_stored_in_single_precision_change_no_bit(learner, loss):
    tasks, trainer = ragged(4, tasks=3), Trainer(learner, {}, loss, 0)
    stored = replace(tasks, features=tasks.features.astype(np.float32))
    np.testing.assert_array_equal(drop_one(stored, trainer)[:2], drop_one(tasks, trainer)[:2])


def test_the_learner_agrees_with_scikit_learn():
    x, y = next(iter(Linear(tasks=1, samples=80, dimension=4).load(0).read(0, 1)))
    ours = OGD(4, 80, step=0.05, radius=1e9)
    theirs = SGDRegressor(penalty=None, fit_intercept=False, learning_rate="constant", eta0=0.1)
    for row, target in zip(x, y, strict=True):
        ours.update(row, target)
        theirs.partial_fit([row], [target])
        assert ours.predict(x[0]) == pytest.approx(theirs.predict(x[:1])[0], rel=1e-9)


@pytest.mark.parametrize("loss", ["square", "absolute"])
def test_threads_and_blocks_change_no_bit(loss):
    tasks, trainer = ragged(4, tasks=21), Trainer(OGD, {"radius": 0.5}, loss, 0)
    one, three = drop_one(tasks, trainer), drop_one(tasks, trainer, threads=3)
    np.testing.assert_array_equal(three[:2], one[:2])
    np.testing.assert_array_equal(three.loss_by_row, one.loss_by_row)
    np.testing.assert_array_equal(drop_one(tasks, trainer, threads=30, cut=5)[:2], one[:2])


@pytest.mark.parametrize("learner", [OGD, Uncompiled])
def test_the_loss_by_row_is_a_mean_over_the_tasks_that_reach_the_row(learner):
    tasks, family = ragged(2, tasks=19), Alternating(["a", "b"], False, None)
    losses = np.full((19, tasks.sizes.max(), 2), np.nan)
    for task, (x, y) in enumerate(tasks):
        online = OGD(2, len(y))
        for i, (row, target) in enumerate(zip(x, y, strict=True)):
            losses[task, i, task % 2] = (online.predict(row) - target) ** 2
            losses[task, i, 1 - task % 2] = target**2
            online.update(row, target)
    blocks = [tasks.part(0, 3), tasks.part(3, 19)]
    found = loss_matrix(blocks, family, Trainer(learner, {}, "square", 0))
    np.testing.assert_allclose(found.loss_by_row, np.nanmean(losses, axis=0))
    np.testing.assert_allclose(found.loss, np.nanmean(losses, axis=1))


def test_regret_within_tasks_stays_within_its_bound():
    tasks = ragged(6, noise=0)  # then |gradient| <= 2 (|prediction| + |y|) <= 4
    losses, best, *_ = drop_one(tasks, Trainer(OGD, {"radius": 1, "lipschitz": 4}, "square", 0))
    assert (losses - best <= 4 * np.sqrt(2 / tasks.sizes)[:, None]).all()


def test_a_diverging_learner_is_reported_with_a_remedy():
    with pytest.raises(LifelongError, match=r"OGD diverged on task .* Lower its `step`"):
        drop_one(ragged(2), Trainer(OGD, {"step": 50, "radius": 1e200}, "square", 0))
