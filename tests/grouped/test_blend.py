import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.checks import check_transfer_method
from lifelong.collective import Blend, Mixed, Trees
from lifelong.grouped import boosting, validated
from lifelong.grouped.blend import best_weights
from lifelong.grouped.rows import Constant, Rows
from lifelong.grouped.task_means import out_of_fold_means
from lifelong.grouped.trees import TaskTrees
from lifelong.likelihoods import named
from lifelong.logistic import logistic_loss, sigmoid
from lifelong.tasks.splits import inner_folds
from tests.evaluation.spies import numbered


@pytest.fixture(autouse=True)
def one_short_fold(monkeypatch):
    monkeypatch.setattr(validated, "ENOUGH_ROWS", 1)
    monkeypatch.setattr(boosting, "MAX_TREES", 50)


def seasonal(n_tasks, rows, seed):
    """Each task has its own size, and one season multiplies them all."""
    rng, tasks = np.random.default_rng(seed), np.repeat(np.arange(n_tasks), rows)
    month, price = rng.integers(12, size=len(tasks)), rng.standard_normal(len(tasks))
    truth = (1 + tasks % 5) * (4 + 2 * np.isin(month, [2, 6, 11]) - 0.3 * price)
    return np.column_stack([month, price]), truth + rng.normal(0, 0.3, len(tasks)), tasks


def test_blend_passes_the_shared_checks(monkeypatch):
    """`Trees` is one of its members."""
    monkeypatch.setattr(boosting, "MAX_TREES", 2)
    check_transfer_method(Blend, classification=True)


def test_trees_learn_what_lines_miss_and_the_blend_beats_both():
    training, (x, y, tasks) = seasonal(15, 40, 0), seasonal(15, 40, 1)
    models = [method().fit(*training) for method in (Mixed, Trees, Blend)]
    lines, trees, blend = ((model.predict(x, tasks) - y).std() for model in models)
    assert blend < trees < 0.5 * lines
    weights = models[-1].member_weights()
    assert weights["lines"] < 0.1 and weights["corrected lines"] > 0.2
    assert sum(weights.values()) == pytest.approx(1)
    with pytest.raises(LifelongError, match="not linear"):
        models[-1].coefficients(0)


def test_curves_carry_a_bend_beyond_the_rows_that_were_seen():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(12), 15)
    time, growth = np.tile(np.arange(15.0), 12), np.linspace(1, 3, 12)
    y = growth[tasks] * np.maximum(time - 4, 0) + rng.normal(0, 0.1, 180)
    model = Blend(time_ordered=True).fit(time[:, None], y, tasks)
    np.testing.assert_allclose(
        model.predict(np.full((12, 1), 18), np.arange(12)), 14 * growth, 0.05
    )


@pytest.mark.parametrize("method", [Trees, Blend])
def test_a_new_task_gets_the_populations_mean(method):
    x, y, tasks = seasonal(20, 20, 0)
    found = method().fit(x, y, tasks).predict([[0, 0], [6, 0]], "new", allow_new=True)
    np.testing.assert_allclose(found, [3 * 4, 3 * 6], rtol=0.2)


def test_two_classes_get_probabilities_with_a_task_of_one_class():
    (x, y, tasks), rng = seasonal(10, 120, 0), np.random.default_rng(2)
    log_odds = 3 * np.isin(x[:, 0], [2, 6, 11]) - 1 + x[:, 1] - 9 * (tasks == 0)
    y, again = rng.random((2, len(y))) < sigmoid(log_odds)
    lines, blend = (
        logistic_loss(
            method(classification=True).fit(x, y, tasks).decision_function(x, tasks), again
        )
        for method in (Mixed, Blend)
    )
    assert blend.mean() - logistic_loss(log_odds, again).mean() < 0.06
    assert blend.mean() < lines.mean() - 0.05


def test_units_change_nothing():
    x, y, tasks = seasonal(6, 12, 0)
    queries, raw = x + np.array([0.5, 0]), lambda x: x * [0.1, 3e4] + [1990, 0]
    plain = Blend().fit(x, y, tasks).predict(queries, tasks)
    scaled = Blend().fit(raw(x), 1e4 * y + 5, tasks).predict(raw(queries), tasks)
    np.testing.assert_allclose(scaled, 1e4 * plain + 5, rtol=1e-9)


def test_tasks_past_the_limit_of_categories_keep_their_level():
    training, (x, y, tasks) = seasonal(400, 8, 0), seasonal(400, 2, 1)
    errors = Trees().fit(*training).predict(x, tasks) - y
    assert errors[tasks > 255].std() < 0.3 * y.std()


def test_trees_train_on_task_means_that_leave_out_the_rows_own_target(monkeypatch):
    """With its own target in its task's mean, a row of pure noise would seem predictable."""
    monkeypatch.setattr(boosting, "UNVALIDATED_TREES", 50)
    tasks = np.repeat(np.arange(600), 2)
    rows = Rows(np.empty((1200, 0)), np.random.default_rng(0).standard_normal(1200), tasks)
    trees = TaskTrees(boosting.Booster(named("normal"), True, 0), rows, None)
    assert trees.values(rows.x, tasks)[tasks > 255].std() < 0.4  # the means themselves have 0.7


@pytest.mark.parametrize("time_ordered", [False, True])
def test_only_rows_in_time_order_are_validated_on_later_rows(time_ordered, monkeypatch):
    seen = []

    def record(self, rows, splits, family, for_new_tasks):
        seen.extend(kept.x.max() < held.x.min() for kept, held in splits)
        return Constant(rows.y, family), []

    monkeypatch.setattr(Trees, "_fit_standardised", record)
    time, tasks = np.tile(np.arange(20.0), 3), np.repeat(np.arange(3), 20)
    Trees(time_ordered=time_ordered).fit(time[:, None], time, tasks).predict([[0]], 0)
    assert seen == [time_ordered]


@pytest.mark.parametrize("tasks", [[0], [0, 1, 2, 3, 4], [0, 0, 0]])
def test_tables_too_small_for_folds_are_predicted(tasks):
    x = np.arange(len(tasks))[:, None]
    found = Blend().fit(x, 10 + x, tasks).predict([[0], [0]], [0, "new"], allow_new=True)
    assert ((found > 9.5) & (found < 10.5 + x.mean())).all()


def test_inner_folds_resemble_what_will_be_predicted():
    sizes = [1, 2, 3, 10, 17, 40]
    tasks, rng = np.repeat(np.arange(6), sizes), np.random.default_rng(0)
    forward = inner_folds(numbered(sizes, ordered=True), False, rng)
    assert len(forward) == 4
    for kept, held, _ in forward:
        for task in range(1, 6):
            rows = np.flatnonzero(tasks == task)
            assert rows[kept[rows]].max() + 1 == rows[held[rows]].min()
    interleaved = inner_folds(numbered(sizes), False, rng)
    np.testing.assert_array_equal(sum(held for _, held, _ in interleaved), tasks > 0)
    assert all(
        set(tasks[kept]) == set(tasks) and not (kept & held).any() for kept, held, _ in interleaved
    )
    assert not any(
        {*tasks[kept]} & {*tasks[held]} for kept, held, _ in inner_folds(numbered(sizes), True, rng)
    )


def test_a_rows_own_target_is_not_in_its_tasks_mean():
    tasks, y = np.repeat(np.arange(3), 8), np.arange(24.0)
    before, after = (
        out_of_fold_means(Rows(y[:, None], y + 100 * (y == 5) * on, tasks), 0) for on in (0, 1)
    )
    assert before[5] == after[5] and (before != after).any()


def test_weights_are_the_true_mix_and_large_tasks_do_not_rule_them():
    rng, tasks = np.random.default_rng(0), np.repeat(np.arange(40), 100)
    x = rng.standard_normal((4000, 3))
    y = x @ [0.7, 0.3, 0] + rng.normal(0, 0.1, 4000)
    np.testing.assert_allclose(
        best_weights(Rows(x, y, tasks), named("normal")), [0.7, 0.3, 0], atol=0.01
    )
    x[:100] *= 8
    y[:100] = x[:100, 2]
    assert best_weights(Rows(x, y, tasks), named("normal"))[2] < 0.2
