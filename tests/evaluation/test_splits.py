import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.collective import STL
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.study import evaluate
from lifelong.tasks.splits import RowSplit, TaskSplit, TimeSplit
from tests.evaluation.spies import names, numbered, spy

SIZES = [20, 12, 16, 4]
# The second task ends early, and the last one starts late.
TIMES = np.concatenate([np.arange(20), np.arange(12), np.arange(4, 20), np.arange(16, 20)]) * 1.0


def models_of(data, split):
    method, models = spy()
    evaluate(data, names(data), Recipe(method, {}), split)
    assert len(models) > len(list(split.folds(data))), "nothing was tuned"
    return models


def rows(numbers):
    return np.array(numbers, dtype=int)


@pytest.mark.parametrize("split", [RowSplit(), TimeSplit(), TaskSplit(), TaskSplit(shots=3)])
@pytest.mark.parametrize("times", [None, TIMES])
def test_no_model_is_asked_about_a_row_that_it_learned_even_in_tuning(split, times):
    ordered = times is not None or isinstance(split, TimeSplit)
    for model in models_of(numbered(SIZES, times, ordered=ordered), split):
        assert model.asked
        assert not set(model.asked) & set(model.learned)


def test_no_model_of_a_time_split_learns_the_future_of_any_task():
    for model in models_of(numbered(SIZES, TIMES), TimeSplit()):
        assert TIMES[rows(model.learned)].max() < TIMES[rows(model.asked)].min()


@pytest.mark.parametrize("split", [RowSplit(), TimeSplit()])
def test_tuning_goes_forward_within_each_task_when_rows_are_not_shuffled(split):
    data = numbered(SIZES, ordered=True)
    for model in models_of(data, split):
        learned = rows(model.learned)
        for row in rows(model.asked):
            assert learned[data.task_of_row[learned] == data.task_of_row[row]].max() < row


def test_neither_scaling_nor_filling_sees_the_future_even_in_tuning():
    data = numbered(SIZES, TIMES, standardize=True)
    data.tasks.features[::5] = np.nan
    for model in models_of(data, TimeSplit()):
        known = np.array(model.learned)[np.abs(model.learned) > 1e-12]  # a filled cell becomes 0
        assert len(known) < len(model.learned)
        assert (known.mean(), known.std()) == pytest.approx((0, 1))


def test_the_origins_divide_the_later_rows_and_keep_each_time_together():
    times = np.tile(np.arange(12.0), 3)
    folds = list(TimeSplit(0.5, origins=3).folds(numbered([12] * 3, times)))
    assert [sorted(times[fold.test]) for fold in folds] == [
        [first] * 3 + [first + 1] * 3 for first in (10, 8, 6)
    ]
    assert [fold.train.sum() for fold in folds] == [30, 24, 18]


def test_a_time_split_needs_an_order_and_two_times():
    with pytest.raises(LifelongError, match=r"time_column.*shuffle: false"):
        models_of(numbered(SIZES), TimeSplit())
    with pytest.raises(LifelongError, match="two different times"):
        models_of(numbered(SIZES, np.zeros(52)), TimeSplit())


@pytest.mark.parametrize("shots", [0, 3])
@pytest.mark.parametrize(("train_fraction", "n_held_out"), [(0.2, 8), (0.5, 5), (0.7, 3)])
def test_every_task_is_held_out_once_and_shows_only_its_shots(shots, train_fraction, n_held_out):
    data = numbered([6] * 10)
    folds = list(TaskSplit(train_fraction, shots).folds(data))
    tested = np.sum([fold.test for fold in folds], axis=0)
    np.testing.assert_array_equal(tested, data.place_in_task >= shots)
    for fold in folds:
        shown = np.bincount(data.task_of_row, fold.train)[fold.order]
        assert list(shown) == [6] * (10 - n_held_out) + [shots] * n_held_out
        assert set(data.task_of_row[fold.test]) <= set(fold.order[-n_held_out:])


def test_tuning_holds_out_whole_tasks_when_the_study_does():
    data = numbered([6] * 10)
    for model in models_of(data, TaskSplit()):
        assert not {*data.task_of_row[rows(model.learned)]} & {*data.task_of_row[rows(model.asked)]}


def test_a_task_with_no_row_beyond_its_shots_is_named():
    data = numbered([6, 2, 6, 6])
    outcome = evaluate(data, names(data), Recipe(STL, {"ridge": 1}), TaskSplit(shots=2))
    assert list(outcome.scored) == [True, False, True, True]
    assert "'task 1'" in outcome.notes[0]
