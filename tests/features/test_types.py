"""A type that the user gave is kept, in a data frame and in its Parquet file alike."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lifelong.cli import main
from lifelong.features.encoder import Encoder
from lifelong.model import TransferRegressor
from tests.tables.examples import content, load

SHOPS = pd.DataFrame(
    {"shop": list("ABCD") * 6, "revenue": np.arange(24) % 3 * 10 + np.arange(24) / 9}
)
DAYS = [datetime.date(2024, 1, day) for day in (1, 2, 3)]
INDICATORS = np.eye(3)
TREND = np.arange(3)[:, None] / 365.2425
TYPED = {
    "letter case": (pd.Categorical(["AA", "Aa", "aa"]), INDICATORS),
    "text": (["AA", "Aa", "Aa "], INDICATORS),
    "categories of numbers": (pd.Categorical([10, 20, 35]), INDICATORS),
    "categories of dates": (pd.Categorical(["2024-01", "2024-02", "2024-03"]), INDICATORS),
    "percentages": (["5%", "10%", "15%"], INDICATORS),
    "codes": (["007", "7", "7.0"], INDICATORS),
    "missing marks": (["NA", "null", "-"], INDICATORS),
    "truth values": ([True, False, True], [[1, 0], [0, 1], [1, 0]]),
    "durations": (pd.to_timedelta(["12h", "1D", "3D"]), [[0.5], [1], [3]]),
    "single precision": (np.float32([0.1, 0.2, 3]), np.float32([[0.1], [0.2], [3]])),
    "decimals": ([Decimal("1.5"), Decimal("2.5"), Decimal("3.0")], [[1.5], [2.5], [3]]),
    "Arrow's integers": (pd.array([4, 5, 6], dtype="int64[pyarrow]"), [[4], [5], [6]]),
    "days": (DAYS, TREND),
    "Arrow's days": (pd.array(DAYS, dtype="date32[pyarrow]"), TREND),
    "periods": (pd.period_range("2024-01-01", periods=3, freq="D"), TREND),
}


def with_column(values):
    return SHOPS.assign(x=pd.Series(values).iloc[np.arange(24) % 3].reset_index(drop=True))


def fit(frame, **options):
    return TransferRegressor("shop", "pooled", **options).fit(
        frame.drop(columns="revenue"), frame.revenue
    )


@pytest.mark.parametrize(("values", "expected"), TYPED.values(), ids=TYPED)
def test_a_dtype_decides_the_features_wherever_the_column_comes_from(values, expected, tmp_path):
    frame = with_column(values)
    np.testing.assert_allclose(Encoder.fit(frame[["x"]]).transform(frame[:3]), expected, rtol=1e-12)
    frame.to_parquet(tmp_path / "table.parquet")
    from_file = content(load(tmp_path / "table.parquet"))[2]
    np.testing.assert_allclose(from_file[:3], expected, rtol=1e-12)
    np.testing.assert_array_equal(fit(frame).model_.fitted.data.tasks.features, from_file)


def test_text_that_is_all_dates_is_dates_as_after_read_csv():
    model = fit(with_column([str(day) for day in DAYS]))
    assert model.model_.columns.encoder.feature_names == ["x trend (years)"]


def test_a_new_label_in_another_case_is_new_in_a_frame():
    model = fit(with_column(["AA", "BB", "CC"]))
    with pytest.warns(UserWarning, match="has not seen: 'aa'"):
        model.predict(pd.DataFrame({"shop": ["A"], "x": ["aa"]}))


def test_an_identifier_is_left_out_of_a_frame_as_it_is_of_a_file(tmp_path):
    frame = with_column([1.5, 2, 4]).assign(id=np.arange(24) ** 2)
    frame.to_csv(tmp_path / "table.csv", index=False)
    with pytest.warns(UserWarning, match="'id' looks like an identifier"):
        assert list(fit(frame).feature_names_in_[1:]) == ["x"]
    assert load(tmp_path / "table.csv").feature_names == ["x"]
    assert list(fit(frame, features=["x", "id"]).feature_names_in_[1:]) == ["x", "id"]


def test_a_csv_file_gives_durations_and_labels_as_other_programs_spell_them(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    frame = with_column(pd.to_timedelta(["12h", "1D", "3D"]))
    frame = frame.assign(shop=[100_000, 200_000, 3, 4] * 6, promo=frame.index % 5 == 0)
    model = TransferRegressor("shop", "mixed").fit(frame.drop(columns="revenue"), frame.revenue)
    model.save("model.nc")
    rows = "shop,x,promo\n1e+05,0 days 12:00:00,1\n2e+05,1 days,0\n9,3 days,0\n"
    (tmp_path / "new.csv").write_text(rows)
    main(["predict", "model.nc", "new.csv", "--to", "out.csv"])
    np.testing.assert_allclose(pd.read_csv("out.csv").prediction[:2], model.predict(frame[:2]))
    assert "1 of 3 row(s) are of tasks that the model has not seen" in capsys.readouterr().err
