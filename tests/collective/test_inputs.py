import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.collective import ELLA, STL, Mixed, Pooled
from lifelong.transfer.saving import restored, state_of

RNG = np.random.default_rng(0)
X, TASKS = RNG.standard_normal((60, 2)), np.tile(["north", "south", "east"], 20)
Y = X @ [1, -2] + 3 * (TASKS == "south") + RNG.normal(0, 0.3, 60)
FRAME = pd.DataFrame(X, columns=["price", "size"])


@pytest.mark.parametrize("tasks", [TASKS, list(TASKS), pd.Series(TASKS), TASKS[:, None]])
def test_a_task_for_each_row_predicts_as_each_task_alone(tasks):
    model = STL().fit(X, Y[:, None], tasks)
    alone = [model.predict(x[None], task)[0] for x, task in zip(X, TASKS, strict=True)]
    np.testing.assert_allclose(model.predict(X, tasks), alone)
    assert model.tasks_ == ["north", "south", "east"]


def test_a_subclass_written_for_release_1_still_decides_the_prediction():
    class Halved(STL):
        def coefficients(self, task):
            return super().coefficients(task) / 2

        def decision_function(self, X, task):
            return super().decision_function(X, task) + 1

    expected = STL().fit(X, Y, TASKS).predict(X, "east") / 2 + 1
    np.testing.assert_allclose(Halved().fit(X, Y, TASKS).predict(X, "east"), expected)


def test_a_tuple_is_one_label():
    model = STL().fit(X, Y, [(task, 2024) for task in TASKS])
    expected = STL().fit(X, Y, TASKS).predict(X[:2], "east")
    np.testing.assert_array_equal(model.predict(X[:2], ("east", 2024)), expected)


def test_columns_are_matched_by_name():
    model, swapped = STL().fit(FRAME, pd.DataFrame(Y), pd.DataFrame(TASKS)), FRAME.iloc[:, ::-1]
    np.testing.assert_array_equal(model.predict(swapped, TASKS), model.predict(X, TASKS))
    model.partial_fit(swapped[TASKS == "east"], Y[TASKS == "east"], "copy")
    np.testing.assert_array_equal(model.coefficients("copy"), model.coefficients("east"))
    with pytest.raises(LifelongError, match="lacks the fitted columns 'size'"):
        model.predict(FRAME.rename(columns={"size": "area"}), TASKS)


@pytest.mark.parametrize("missing", [np.nan, np.float32("nan"), pd.NA, pd.NaT])
def test_a_missing_label_is_refused(missing):
    with pytest.raises(LifelongError, match="label is missing"):
        STL().fit(X, Y, [missing, *TASKS[1:]])
    with pytest.raises(LifelongError, match="label is missing"):
        STL().partial_fit(X, Y, missing)
    with pytest.raises(LifelongError, match="label is missing"):
        STL().fit(X, Y, TASKS).predict(X, missing, allow_new=True)


def test_misshapen_input_is_named():
    with pytest.raises(LifelongError, match=r"y must be one column, and its shape is \(60, 2\)"):
        STL().fit(X, X, TASKS)
    with pytest.raises(LifelongError, match="X must hold only numbers"):
        STL().fit(FRAME.assign(shop=TASKS), Y, TASKS)
    with pytest.raises(LifelongError, match="60 rows, and there are 2 task labels"):
        STL().fit(X, Y, TASKS).predict(X, TASKS[:2])
    with pytest.raises(LifelongError, match="No task has been fitted"):
        STL().predict(X, "north", allow_new=True)


def test_a_new_task_gets_the_mean_prediction_only_when_asked():
    model = STL().fit(X, Y, TASKS)
    with pytest.raises(LifelongError, match="'west' has not been fitted"):
        model.predict(X[:2], ["north", "west"])
    expected = np.mean([model.predict(X, task) for task in model.tasks_], axis=0)
    np.testing.assert_allclose(model.predict(X, "west", allow_new=True), expected)


def test_a_task_of_one_class_does_not_rule_a_new_task():
    model = STL(classification=True).fit(X, (Y > 1) & (TASKS != "east"), TASKS)
    expected = np.mean([model.predict_proba(X, task) for task in model.tasks_], axis=0)
    np.testing.assert_allclose(model.predict_proba(X, "west", allow_new=True), expected)


@pytest.mark.parametrize("method", [ELLA, Pooled, Mixed])
@pytest.mark.parametrize("classification", [False, True])
def test_a_linear_method_is_restored_from_plain_arrays(method, classification):
    model = method(classification=classification).fit(X, Y > 1 if classification else Y, TASKS)
    model.hide_rows()
    saved = restored(method(**model.get_params()), model.tasks_, state_of(model))
    np.testing.assert_allclose(
        saved.decision_function(X[:2], ["west", "east"], allow_new=True),
        model.decision_function(X[:2], ["west", "east"], allow_new=True),
    )
    if not method.learns_from_state:
        with pytest.raises(LifelongError, match="keep_rows"):
            saved.partial_fit(X, Y > 0, "west")
