from dataclasses import replace

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.collective import ELLA, GOMTL, STL, CoLLA, Hierarchical, OfflineCoLLA, Pooled
from lifelong.config.studies import METHOD
from lifelong.datasets.published import ComputerSurvey, Landmine, LondonSchools
from lifelong.datasets.synthetic import Planted
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.recipe import NOT_TUNED, Recipe
from lifelong.evaluation.study import evaluate
from lifelong.evaluation.tuning import search
from lifelong.tasks.splits import RowSplit


def study(stream, method, agents=1, seed=0, **parameters):
    recipe = Recipe(method, parameters, agents, seed)
    return evaluate(TaskData.from_stream(stream), stream.names, recipe, RowSplit(0.5))


@pytest.mark.parametrize("method", [kind for kind in METHOD.kinds.values() if kind.linear])
def test_test_rows_change_no_model_scaling_or_tuning(method):
    source = Planted(tasks=7, samples=10, dimension=3).load(0)
    tasks, tests = source.read(0, 7), np.arange(70) % 10 >= 5
    features = np.where(tests[:, None], 9 * tasks.features + 4, tasks.features)
    altered = replace(tasks, features=features, targets=np.where(tests, 50, tasks.targets))
    first, second = (
        study(replace(source, read=block.part, standardize=True, intercept=True), method, 3)
        for block in (tasks, altered)
    )
    assert first.tuned == second.tuned
    assert set(first.tuned) == set(method.grid)
    for task in range(7):
        np.testing.assert_array_equal(
            first.model.coefficients(task), second.model.coefficients(task)
        )
    assert (first.final != second.final).all()


def test_a_score_when_learned_knows_no_later_task():
    settings = {"ridge": 0.1, "atoms": 2, "sparsity": 0.1, "shrinkage": 0.1}
    short, long = (study(Planted(tasks=n).load(0), CoLLA, 3, **settings) for n in (6, 11))
    assert long.tuned == {}
    np.testing.assert_array_equal(short.when_learned, long.when_learned[:6])


def test_tasks_that_cannot_be_scored_are_named():
    stream = Planted(tasks=12, samples=4, min_samples=1).load(0)
    outcome = study(stream, STL)
    np.testing.assert_array_equal(outcome.scored, stream.sizes > 1)
    assert all(
        repr(str(task + 1)) in outcome.notes[0] for task in np.flatnonzero(stream.sizes == 1)
    )
    with pytest.raises(LifelongError, match=r"No task can be scored.*too small"):
        study(Planted(samples=1).load(0), STL)


def test_rows_too_few_for_tuning_leave_the_defaults_and_a_note():
    outcome = study(Planted(samples=2).load(0), STL)
    assert (outcome.tuned, outcome.notes) == ({"ridge": STL().ridge}, [NOT_TUNED])


def test_tuning_crosses_level_ground():
    assert search({"a": range(10)}, {"a": 7}, lambda chosen: min(3, 1 + abs(chosen["a"] - 4))) == {
        "a": 4
    }


def mean_score(source, method, seeds, agents=1, when="when_learned", **parameters):
    outcomes = [study(source.load(s), method, agents, s, **parameters) for s in range(seeds)]
    return np.mean([getattr(outcome, when)[outcome.scored].mean() for outcome in outcomes])


@pytest.mark.parametrize(
    ("method", "parameters", "expected"),
    [
        (STL, {}, 2.25),
        (STL, {"ridge": 0.001, "penalise_intercept": True}, 4.23),
        (Pooled, {}, 2.32),
        (ELLA, {}, 2.15),
        (CoLLA, {"graph": "complete"}, 1.99),
        (OfflineCoLLA, {"graph": "complete"}, 1.88),
        (GOMTL, {}, 1.88),
        *[(Hierarchical, {"graph": g}, 1.80) for g in ("line", "star", "random", "complete")],
    ],
)
def test_the_survey_agrees_with_independent_prototypes(
    published_data, method, parameters, expected
):
    score = mean_score(ComputerSurvey(standardize=False), method, 4, agents=19, **parameters)
    assert score == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("source", "method", "expected"),
    [
        (LondonSchools, STL, 10.64),
        (LondonSchools, ELLA, 10.05),
        (LondonSchools, GOMTL, 10.01),
        (LondonSchools, Hierarchical, 9.97),
        (Landmine, STL, 0.764),
        (Landmine, ELLA, 0.770),
        (Landmine, Pooled, 0.736),
    ],
)
def test_other_data_agree_with_independent_prototypes(published_data, source, method, expected):
    assert mean_score(source(), method, 4, when="final") == pytest.approx(expected, rel=0.02)
