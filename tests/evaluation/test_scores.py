import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from lifelong import LifelongError
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.scores import jumpstart, overall_score
from lifelong.evaluation.study import evaluate
from lifelong.evaluation.tuning import Validation
from lifelong.likelihoods import named
from lifelong.tasks.splits import RowSplit, TaskSplit, TimeSplit
from lifelong.tasks.stream import Tasks

RNG = np.random.default_rng(0)
X = RNG.standard_normal((3, 40, 2))
Y = 500 + 70 * RNG.standard_normal((3, 40)) * np.linspace(1, 4, 40)
LABELS = (X[..., 0] + RNG.standard_normal((3, 40)) > 0) * 1.0


def outcome(method, targets, split=None, metric=None):
    tasks = Tasks(X.reshape(-1, 2), targets.ravel(), np.full(3, 40))
    two_classes = targets.max() == 1
    data = TaskData(
        tasks=tasks,
        likelihood="bernoulli" if two_classes else "normal",
        standardize=not two_classes,
        ordered=True,
    )
    return evaluate(data, ["a", "b", "c"], Recipe(method, {}), split or RowSplit(), metric)


class Constant:
    """Predicts the mean of the task's training rows."""

    def __init__(self):
        self.means = {}

    def partial_fit(self, X, y, task):
        self.means[task] = y.mean()

    def predict(self, X, task):
        return np.full(len(X), self.means[task])


class Labels:
    def __init__(self):
        self.fits = {}

    def partial_fit(self, X, y, task):
        self.fits[task] = LogisticRegression().fit(X, y)

    def predict(self, X, task):
        return self.fits[task].predict(X)


class Probabilities(Labels):
    def predict_proba(self, X, task):
        return self.fits[task].predict_proba(X)


@pytest.mark.parametrize(
    ("metric", "score"),
    [("rmse", metrics.root_mean_squared_error), ("mae", metrics.mean_absolute_error)],
)
def test_errors_are_in_the_targets_own_units(metric, score):
    expected = [score(y[20:], np.full(20, y[:20].mean())) for y in Y]
    result = outcome(Constant, Y, metric=metric)
    np.testing.assert_allclose([result.when_learned, result.final], [expected] * 2)


def test_errors_of_differently_scaled_origins_are_pooled():
    errors = [Y[:, at : at + 10] - Y[:, :at].mean(axis=1, keepdims=True) for at in (20, 30)]
    expected = np.sqrt(np.mean(np.hstack(errors) ** 2, axis=1))
    np.testing.assert_allclose(outcome(Constant, Y, TimeSplit(origins=2)).final, expected)


def test_a_users_method_predicts_a_new_task_by_the_mean_over_those_it_knows():
    expected = [np.abs(Y[task] - np.delete(Y, task, axis=0).mean()).mean() for task in range(3)]
    np.testing.assert_allclose(outcome(Constant, Y, TaskSplit(0.7), "mae").final, expected)


def test_a_users_classifier_is_scored_on_its_probabilities():
    result = outcome(Probabilities, LABELS).final_by_metric
    for task, (x, y) in enumerate(zip(X, LABELS, strict=True)):
        fit = LogisticRegression().fit(x[:20], y[:20])
        probabilities = fit.predict_proba(x[20:])[:, 1]
        assert result["auc"][task] == pytest.approx(metrics.roc_auc_score(y[20:], probabilities))
        assert result["log_loss"][task] == pytest.approx(
            metrics.log_loss(y[20:], probabilities), rel=1e-4
        )


def test_hard_labels_count_as_certain_in_the_log_loss():
    fit = LogisticRegression().fit(X[0, :20], LABELS[0, :20])
    mistakes = np.mean(fit.predict(X[0, 20:]) != LABELS[0, 20:])
    log_loss = outcome(Labels, LABELS, metric="log_loss").final[0]
    assert log_loss == pytest.approx(-np.log(1e-15) * mistakes, rel=1e-3)


def test_test_rows_of_one_class_have_a_log_loss_but_no_auc():
    labels = LABELS.copy()
    labels[1, 20:] = 1
    assert list(outcome(Probabilities, labels).scored) == [True, False, True]
    assert outcome(Probabilities, labels, metric="log_loss").scored.all()


def test_a_metric_must_suit_the_target():
    with pytest.raises(LifelongError, match=r"auc, but the target is a number. Choose rmse or mae"):
        outcome(Constant, Y, metric="auc")


@pytest.mark.parametrize(("metric", "sign"), [("auc", 1), ("log_loss", -1), ("mae", -1)])
def test_only_auc_is_better_when_higher(metric, sign):
    assert jumpstart(np.array([0.6]), np.array([0.5]), metric) == pytest.approx(20 * sign)


@pytest.mark.parametrize(("metric", "power"), [("rmse", 2), ("mae", 1)])
def test_tuning_measures_the_metric_in_one_unit_across_origins(metric, power):
    data = TaskData(tasks=Tasks(X.reshape(-1, 2), Y.ravel(), np.full(3, 40)), ordered=True)
    errors = [Y[:, at : at + 10] - Y[:, :at].mean(axis=1, keepdims=True) for at in (20, 30)]
    by_task = np.mean(np.abs(np.hstack(errors)) ** power, axis=1) ** (1 / power)
    found = Validation(data, TimeSplit(origins=2), 1, metric).error(Constant)
    assert found == pytest.approx(by_task.mean() / Y[:, :30].std())


def test_the_scaled_target_has_mean_two_and_a_texts_vector_is_left_alone():
    data = TaskData(tasks=Tasks(9 * X.reshape(-1, 2), Y.ravel(), np.full(3, 40)), text_width=1)
    scaled = data.scaled(data.fit_scaling())
    assert (scaled.targets.mean(), scaled.targets.std()) == pytest.approx((2, 1))
    assert scaled.features[:, 0].std() == pytest.approx(1)
    np.testing.assert_array_equal(scaled.features[:, 1], data.tasks.features[:, 1])


def test_the_overall_score_prefers_the_mean_where_the_tasks_scores_do_not():
    """One task in ten has a claim, so predicting 0 has the lesser mean of the tasks' RMSEs."""
    claims, normal = np.eye(10)[0] * 100, named("normal")
    assert np.abs(claims - 0).mean() < np.abs(claims - 10).mean()
    assert overall_score(normal, np.full(10, 10), claims) == pytest.approx(30)
    assert overall_score(normal, np.zeros(10), claims) == pytest.approx(1000**0.5)
    sure = overall_score(named("bernoulli"), np.array([0.9, 0.99]), np.array([0, 1]))
    assert sure == pytest.approx(-np.log(0.1 * 0.99) / 2)
