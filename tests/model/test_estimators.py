import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from lifelong import LifelongError
from lifelong.collective import STL
from lifelong.model import TransferClassifier, TransferRegressor, load
from tests.model.shops import NOISE, LeastSquares, shops

FRAME, REVENUE = shops()
SOLD_OUT = np.where(REVENUE.median() < REVENUE, "yes", "no")


@pytest.fixture(scope="module")
def model():
    return TransferRegressor("shop", "mixed").fit(FRAME, REVENUE)


def test_further_rows_are_predicted_nearly_as_well_as_the_noise_allows(model):
    frame, revenue = shops(seed=1)
    assert np.std(model.predict(frame) - revenue) < 1.25 * NOISE


def test_columns_are_found_by_name_and_rows_keep_their_order(model):
    shuffled = FRAME.assign(unused="x").iloc[::-1, ::-1]
    np.testing.assert_allclose(model.predict(shuffled)[::-1], model.predict(FRAME))


@pytest.mark.parametrize("column", ["price", "shop", "day"])
def test_a_missing_column_is_named(model, column):
    assert column in model.feature_names_in_
    with pytest.raises(LifelongError, match=repr(column)):
        model.predict(FRAME.drop(columns=column))


def test_a_new_label_is_a_warning_and_counts_as_the_average_one(model):
    row = FRAME.iloc[[0]]
    with pytest.warns(UserWarning, match="holiday") as caught:
        (holiday,) = model.predict(row.assign(day="holiday"))
    assert caught[0].filename == __file__
    shares = FRAME.day.value_counts(normalize=True)
    assert holiday == pytest.approx(
        sum(model.predict(row.assign(day=d))[0] * shares[d] for d in shares.index)
    )


@pytest.mark.parametrize("method", ["stl", LeastSquares])
def test_a_new_task_gets_the_mean_of_the_known_ones_and_a_wider_interval(method):
    model = TransferRegressor("shop", method).fit(FRAME, REVENUE)
    rows = pd.DataFrame({"shop": ["new", *model.tasks_], "price": 25, "day": "weekday"})
    predictions, widths = model.predict(rows), np.diff(model.predict_interval(rows)).ravel()
    assert predictions[0] == pytest.approx(predictions[1:].mean())
    assert widths[0] > 2 * widths[1:].max()


@pytest.mark.parametrize("method", ["mixed", {"kind": "stl", "ridge": 0.01}, LeastSquares])
def test_further_rows_and_tasks_give_the_model_of_all_rows(method):
    frame, revenue = shops(n_rows=30)
    first = (frame.index < 200) & (frame.shop != "shop 3")
    model = TransferRegressor("shop", method).partial_fit(frame[first], revenue[first])
    before = model.predict(frame)
    model.partial_fit(frame[~first], revenue[~first])
    whole = clone(model).fit(frame, revenue).predict(frame)
    assert model.tasks_[-1] == "shop 3"
    assert np.abs(model.predict(frame) - whole).max() < 0.1 < np.abs(before - whole).mean()


def test_only_what_is_left_out_is_tuned():
    assert set(TransferRegressor("shop", "stl").fit(FRAME, REVENUE).tuned_) == {"ridge"}
    given = [STL(ridge=5), {"kind": STL, "ridge": 5}]
    first, second = (clone(TransferRegressor("shop", m)).fit(FRAME, REVENUE) for m in given)
    assert first.tuned_ == second.tuned_ == {}
    np.testing.assert_array_equal(first.predict(FRAME), second.predict(FRAME))


def test_the_estimators_work_with_scikit_learns_tools(model):
    pipeline = make_pipeline(
        FunctionTransformer(lambda f: f.assign(price=f.price / 9)), clone(model)
    )
    assert cross_val_score(pipeline, FRAME, REVENUE, cv=3).min() > 0.95
    search = GridSearchCV(model, {"method": ["pooled", "mixed"]}, cv=2).fit(FRAME, REVENUE)
    assert search.best_params_ == {"method": "mixed"}
    classifier = TransferClassifier("shop", "mixed")
    assert cross_val_score(classifier, FRAME, SOLD_OUT, cv=2, scoring="roc_auc").min() > 0.8
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_interval(FRAME), model.predict_interval(FRAME))
    with pytest.raises(NotFittedError):
        clone(model).predict(FRAME)


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([TransferRegressor(0, "mixed"), TransferClassifier(0, "mixed")])
def test_the_estimators_pass_every_check_of_scikit_learn(estimator, check):
    """The task column rules none out, since each number in it can name a task."""
    check(estimator)


def test_an_array_of_another_width_is_refused_by_a_saved_model_too(tmp_path):
    array = np.column_stack([FRAME.price, pd.factorize(FRAME.shop)[0]])
    TransferRegressor(1, "mixed").fit(array, REVENUE).save(tmp_path / "model.nc")
    with pytest.raises(LifelongError, match=r"has 3 features.*expecting 2"):
        load(tmp_path / "model.nc").predict(array[:, [0, 1, 0]])


def test_the_first_rows_may_show_one_class_if_both_are_named():
    first = SOLD_OUT == "no"
    classifier = TransferClassifier("shop", "stl")
    classifier.partial_fit(FRAME[first], SOLD_OUT[first], classes=["yes", "no"])
    assert classifier.partial_fit(FRAME[~first], SOLD_OUT[~first]).score(FRAME, SOLD_OUT) > 0.8
    with pytest.raises(LifelongError, match="was fitted with"):
        classifier.partial_fit(FRAME, SOLD_OUT, classes=["no", "maybe"])


def test_without_a_random_state_each_fit_draws_a_seed():
    model = TransferRegressor("shop", "pooled", random_state=None)
    assert len({model.fit(FRAME, REVENUE).model_.fitted.recipe.seed for _ in range(3)}) > 1


def test_an_array_has_its_task_column_by_position():
    array = np.column_stack([FRAME.price, pd.factorize(FRAME.shop)[0]])
    by_position = TransferRegressor(1, "mixed").fit(array, REVENUE.to_numpy())
    by_name = TransferRegressor("shop", "mixed", features=["price"]).fit(FRAME, REVENUE)
    np.testing.assert_allclose(by_position.predict(array), by_name.predict(FRAME))


@pytest.mark.parametrize("labels", [SOLD_OUT, SOLD_OUT == "yes", (SOLD_OUT == "yes") + 1])
def test_a_classifier_answers_in_the_labels_that_it_was_given(labels):
    classifier = TransferClassifier("shop", "mixed").fit(FRAME, labels)
    np.testing.assert_array_equal(classifier.classes_, np.unique(labels))
    assert classifier.score(FRAME, labels) > 0.85
    likelier = classifier.classes_[classifier.predict_proba(FRAME).argmax(axis=1)]
    np.testing.assert_array_equal(likelier, classifier.predict(FRAME))


def test_a_text_column_is_a_feature():
    words = np.where(np.arange(len(FRAME)) % 5 < 2, "server is down", "thanks for the help")
    frame, urgent = FRAME.assign(message=words), words == "server is down"
    small = {"hashed_text": {"dimension": 16}}
    classifier = TransferClassifier("shop", "pooled", text_column="message", representation=small)
    rows = frame.iloc[:2].assign(message=["it is down", "many thanks for help"])
    assert list(classifier.fit(frame, urgent).predict(rows)) == [True, False]


@pytest.mark.filterwarnings("ignore:.*mean of the training rows")
def test_a_missing_feature_is_refused_or_filled():
    frame = FRAME.assign(price=FRAME.price.mask(FRAME.index % 17 == 3))
    with pytest.raises(LifelongError, match="row 3, column 'price'"):
        TransferRegressor("shop", "mixed").fit(frame, REVENUE)
    assert (
        TransferRegressor("shop", bad_rows="fill", method="mixed")
        .fit(frame, REVENUE)
        .score(frame, REVENUE)
        > 0.95
    )


@pytest.mark.parametrize(
    ("estimator", "frame", "y", "message"),
    [
        (TransferRegressor("store"), FRAME, REVENUE, "'store'"),
        (TransferRegressor("shop", "mixd"), FRAME, REVENUE, "mixed.*found 'mixd'"),
        (TransferRegressor("shop", {"kind": "stl", "rige": 1}), FRAME, REVENUE, "'rige'.*ridge"),
        (TransferRegressor("shop"), FRAME, REVENUE[1:], "120 and 119"),
        (TransferRegressor("shop"), FRAME, REVENUE.mask(FRAME.index == 4), "y, row 4"),
        (TransferRegressor("shop"), FRAME, SOLD_OUT, "TransferClassifier"),
        (TransferRegressor("shop"), FRAME.mask(FRAME == "shop 2"), REVENUE, "row 2, column 'shop'"),
        (TransferRegressor("shop"), FRAME[["shop"]].assign(id=1), REVENUE, "no feature column"),
        (TransferRegressor("shop"), FRAME.iloc[0], REVENUE, "must be a table"),
        (TransferRegressor("shop", random_state=-1), FRAME, REVENUE, "random_state"),
        (TransferRegressor("shop", "sklearn"), FRAME, REVENUE, "missing.*'estimator'"),
        (TransferClassifier("shop"), FRAME, np.arange(120) % 3, "two classes, and y has 3"),
    ],
)
def test_bad_input_is_named(estimator, frame, y, message):
    with pytest.raises(LifelongError, match=message):
        estimator.fit(frame, y)
