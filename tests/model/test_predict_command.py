import numpy as np
import pandas as pd
import pytest

from lifelong.cli import main
from lifelong.model import TransferClassifier, TransferRegressor
from tests.model import shops as shops_module
from tests.model.shops import LeastSquares, shops

FRAME, REVENUE = shops()
TABLE = "day,note,shop,price\nweekend,007,shop 3,24.5\nholiday,=1+1,kiosk,21\nweekday,,shop 0,22\n"


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text(TABLE)
    fitted = TransferRegressor("shop", "mixed").fit(FRAME, REVENUE)
    fitted.save("model.nc")
    return fitted


def predict(*options, table="new.csv"):
    main(["predict", "model.nc", table, "--to", "out.csv", *options])
    return pd.read_csv("out.csv")


@pytest.mark.filterwarnings("ignore:.*holiday")
def test_rows_keep_their_order_and_get_what_python_predicts(model, capsys):
    out, rows = predict("--level", "0.5"), pd.read_csv("new.csv")
    assert list(out) == [*rows, "prediction", "low", "high", "known_task"]
    assert list(out.known_task) == [True, False, True]
    assert list(out.note[:2]) == ["007", "'=1+1"]
    np.testing.assert_allclose(out.prediction, model.predict(rows))
    np.testing.assert_allclose(out[["low", "high"]], model.predict_interval(rows, level=0.5))
    assert "'holiday'" in capsys.readouterr().err


def test_a_table_as_a_spreadsheet_saves_it_gives_the_same_predictions(model, tmp_path):
    saved = "Prévisions\n\n" + TABLE.upper().replace(",", ";").replace(".", ",")
    (tmp_path / "excel.csv").write_text(saved, encoding="cp1252")
    with pytest.raises(SystemExit, match="--encoding"):
        predict(table="excel.csv")
    found = predict("--encoding", "cp1252", table="excel.csv")
    np.testing.assert_allclose(found.prediction, predict().prediction)


def test_a_column_with_one_of_our_names_is_kept(model, tmp_path):
    (tmp_path / "new.csv").write_text(TABLE.replace("note", "low"))
    out = predict()
    assert out["low (input)"][0] == "007"
    assert (out.low < out.prediction).all()


def test_two_classes_get_a_label_and_a_probability(model):
    labels = np.where(REVENUE > 0, "profit", "loss")
    classifier = TransferClassifier("shop", "mixed", features=["price"]).fit(FRAME, labels)
    classifier.save("model.nc")
    out = predict()
    assert list(out)[-4:] == ["prediction", "probability", "known_task", "probability_of"]
    assert set(out.probability_of) == {"profit"}
    np.testing.assert_allclose(out.probability, classifier.predict_proba(out)[:, 1])
    assert list(out.prediction) == list(classifier.predict(out))


def test_predicting_on_predictions_changes_nothing(model, tmp_path):
    names = {"shop 0": "-north", "shop 1": "@home", "weekend": "=1+1"}
    frame = FRAME.replace(names).rename(columns={"price": "+price"})
    TransferRegressor("shop", "mixed").fit(frame, REVENUE).save("model.nc")
    frame.to_csv("new.csv", index=False)
    first = predict()
    (tmp_path / "out.csv").rename("first.csv")
    second = predict(table="first.csv")
    assert list(second.shop[:2]) == ["'-north", "'@home"] and second.known_task.all()
    np.testing.assert_array_equal(second.prediction, first.prediction)


def test_a_users_method_needs_to_be_allowed(model):
    TransferRegressor("shop", LeastSquares).fit(FRAME, REVENUE).save("model.nc", keep_rows=True)
    with pytest.raises(SystemExit, match="--allow"):
        predict()
    assert len(predict("--allow", shops_module.__file__)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--to", "./new.csv"], "would overwrite the input new.csv"),
        (["--to", "nodir/../new.csv"], "nodir"),
        (["--to", "link.csv"], "would overwrite the input new.csv"),
        (["--to", "model.nc"], "would overwrite the input model.nc"),
        (["--to", "out.xlsx"], "writes CSV"),
        (["--level", "90"], "between 0 and 1"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_lost(model, tmp_path, options, message):
    (tmp_path / "link.csv").symlink_to("new.csv")
    with pytest.raises(SystemExit, match=message):
        predict(*options)
    assert (tmp_path / "new.csv").read_text() == TABLE
    assert not (tmp_path / "out.csv").exists()


def test_a_missing_column_is_named(model, tmp_path):
    (tmp_path / "new.csv").write_text(TABLE.replace("price", "cost"))
    with pytest.raises(SystemExit, match=r"lacks the column.*'price'"):
        predict()
