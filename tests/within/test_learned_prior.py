import pickle

import numpy as np
import pytest
from scipy.special import expit

from lifelong.checks import check_representation
from lifelong.datasets.synthetic import Drifting, Linear
from lifelong.gaussian.online import WINDOW, OnlinePrior
from lifelong.likelihoods import named
from lifelong.within import OGD, OnlineRidge
from lifelong.within.carried import Carried
from lifelong.within.learned import Learned
from lifelong.within.learned_prior import LearnedPrior
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Identity
from lifelong.within.trainer import Trainer

MEAN, COVARIANCE = np.array([1.0, -0.5]), np.array([[0.5, 0.3], [0.3, 0.25]])


def draw(count, rows, likelihood="normal"):
    rng = np.random.default_rng(0)
    for weights in rng.multivariate_normal(MEAN, COVARIANCE, count):
        x = rng.standard_normal((rows, 2))
        if likelihood == "normal":
            yield x, rng.normal(x @ weights, 0.5)
        else:
            yield x, 1.0 * (rng.random(rows) < expit(x @ weights))


def losses(tasks, memories=(1,), loss="square"):
    """Each task's loss under the identity, and then under each memory."""
    d = tasks.features.shape[1]
    priors = [LearnedPrior(d, loss=loss, memory=memory) for memory in memories]
    families = [Carried([], False, None, name="", representation=prior) for prior in priors]
    trainer = Trainer(OnlineRidge if loss == "square" else OGD, {}, loss, 0)
    families = [Identity([], False, None), *families]
    return np.hstack([loss_matrix([tasks], family, trainer).loss for family in families])


def in_own_units(prior):
    """The mean, the covariance and the noise, for a 1 and the features as they were given."""
    mean, covariance = prior.for_new_task()
    back = np.diag([1, *1 / prior.scale[:-1]])
    back[0, 1:] = -prior.centre[:-1] / prior.scale[:-1]
    noise = prior.noise * prior.scale[-1] ** 2
    return back @ mean, noise * back @ covariance @ back.T, noise


def no_features(rows):
    return np.empty((rows, 0))


def tasks_of(source):
    return source.load(0).read(0, source.tasks)


@pytest.mark.parametrize("loss", ["square", "logistic"])
@pytest.mark.parametrize("representation", [Learned, LearnedPrior])
def test_passes_the_shared_checks(representation, loss):
    known = {"loss": loss} if representation is LearnedPrior else {"intercept": True}
    check_representation(representation, **known)


@pytest.mark.parametrize(("likelihood", "rows"), [("normal", 4), ("bernoulli", 100)])
def test_the_prior_that_made_the_tasks_is_found(likelihood, rows):
    prior = OnlinePrior(2, named(likelihood), 1.0)
    for x, y in draw(500, rows, likelihood):
        prior.learn(x, y)
    mean, covariance, noise = in_own_units(prior)
    assert mean == pytest.approx([0, *MEAN], abs=0.1)
    assert covariance == pytest.approx(np.pad(COVARIANCE, (1, 0)), abs=0.08)
    assert noise == pytest.approx(0.25 if likelihood == "normal" else 1, rel=0.1)


def test_ridge_on_its_columns_is_bayesian_regression():
    representation, (*past, (x, y)) = LearnedPrior(2), draw(20, 6)
    for task in past:
        representation.end_task(*task)
    prior, columns = representation._prior, representation.transform(x)
    residuals, ridge = y - representation.start(x), OnlineRidge(3, 6)
    for row, residual in zip(columns[:5], residuals[:5], strict=True):
        ridge.update(row, residual)
    (mean, covariance, noise), z = in_own_units(prior), np.column_stack([np.ones(6), x])
    precision = np.linalg.inv(covariance)
    weights = np.linalg.solve(
        precision + z[:5].T @ z[:5] / noise, precision @ mean + y[:5] @ z[:5] / noise
    )
    assert representation.start(x)[5] + ridge.predict(columns[5]) == pytest.approx(z[5] @ weights)


def test_the_mean_weighs_each_task_by_its_age_also_beyond_the_window():
    count, memory = 2 * WINDOW, 0.97
    prior, levels = OnlinePrior(0, named("normal"), memory), 10 + np.arange(count) % 2
    levels[:WINDOW] += 1
    for level in levels:
        prior.learn(no_features(4), level + np.array([-0.1, 0.1, -0.1, 0.1]))
    expected = np.average(levels, weights=memory ** np.arange(count)[::-1])
    assert in_own_units(prior)[0][0] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("memory", [1, 0.95])
def test_the_noise_weighs_each_task_by_its_age_also_beyond_the_window(memory):
    rng, prior, variances = np.random.default_rng(0), OnlinePrior(0, named("normal"), memory), []
    for deviation in np.repeat([3, 1], [WINDOW, WINDOW + 8]):
        y = rng.normal(rng.normal(0, 5), deviation, 50)
        prior.learn(no_features(50), y)
        variances.append(y.var(ddof=1))
    expected = np.average(variances, weights=memory ** np.arange(len(variances))[::-1])
    assert in_own_units(prior)[2] == pytest.approx(expected, rel=0.01)


def test_tasks_beyond_the_window_keep_their_meaning_as_the_units_move():
    rng, prior = np.random.default_rng(0), OnlinePrior(2, named("normal"), 1.0)
    for task, weights in enumerate(rng.multivariate_normal(MEAN, COVARIANCE, 150)):
        x = rng.normal([task / 20, 0], [1, 1 + task / 30], (20, 2))
        prior.learn(x, rng.normal(3 + x @ weights, 0.5))
    mean, covariance, noise = in_own_units(prior)
    assert mean == pytest.approx([3, *MEAN], abs=0.15)
    assert covariance[1:, 1:] == pytest.approx(COVARIANCE, abs=0.1)
    assert noise == pytest.approx(0.25, rel=0.1)


@pytest.mark.parametrize(("memory", "count", "target_scale"), [(0.8, 60, 1), (0.85, 120, 1e6)])
def test_a_memory_forgets_even_tasks_that_were_a_million_times_larger(memory, count, target_scale):
    tasks = tasks_of(Drifting(tasks=count, dimension=4, drift=0))
    expected = losses(tasks, [memory])[-10:, 1].mean()
    tasks.features[:200] *= 1e6
    tasks.targets[:200] *= target_scale
    assert losses(tasks, [memory])[-10:, 1].mean() == pytest.approx(expected, rel=0.02)


def test_a_mean_that_chance_explains_is_not_carried():
    representation, x = LearnedPrior(1), np.array([[-1.0], [-1], [1], [1]])
    for slope in [1, -1] * 5 + [1]:
        representation.end_task(x, slope * x[:, 0] + [-0.1, 0.1, -0.1, 0.1])
    assert representation.start(x) == pytest.approx(np.zeros(4), abs=1e-12)


def test_its_state_stops_growing():
    representation, sizes = LearnedPrior(2), []
    for task in draw(3 * WINDOW, 5):
        representation.end_task(*task)
        sizes.append(len(pickle.dumps(representation)))
    assert sizes[-1] == sizes[WINDOW + 1]


@pytest.mark.parametrize("loss", ["square", "logistic"])
def test_unrelated_tasks_are_no_worse_off(loss):
    source = Linear(tasks=80, samples=30, dimension=8, classification=loss == "logistic")
    alone, carried = losses(tasks_of(source), loss=loss).T
    assert carried.mean() <= alone.mean()


def test_forgetting_pays_only_where_tasks_change():
    steady, switching = (
        losses(tasks_of(Drifting(tasks=90, drift=0, switches=n)), (1, 0.7)).mean(axis=0)
        for n in (0, 2)
    )
    assert steady[1] < steady[2] < steady[0]
    assert switching[2] < switching[1] < switching[0]


@pytest.mark.parametrize("memory", [1, 0.5, 1e-6])
def test_exact_fits_and_tasks_of_zeros_leave_it_sound(memory):
    tasks = tasks_of(Drifting(tasks=120, dimension=3, noise=0, spread=0, drift=0))
    for zeros in (slice(0, 40), slice(400, 1800)):
        tasks.features[zeros], tasks.targets[zeros] = 0, 0
    alone, carried = losses(tasks, [memory])[-10:].mean(axis=0)
    assert carried < alone / 5
