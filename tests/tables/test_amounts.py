"""Numbers with a unit, bounds, and dashes, in training and in new rows."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.cli import main
from lifelong.model import TransferRegressor
from lifelong.model import load as load_model
from tests.tables.examples import content, load, notes, shops

VALUES = [1.5, 2.25, 30.0, -4.5, 5.75, 6.0, 7.5, 8.25, 9.0, 10.5, 11.0, 1200.5]


def quoted(cells):
    return [f'"{cell}"' for cell in cells]


@pytest.mark.parametrize(
    "spell",
    [
        lambda v: f"{v}%",
        lambda v: f"${v:,.2f}",
        lambda v: f"${v:,.2f}" if v > 0 else f"(${-v:,.2f})",
        lambda v: f"{v:.2f} €".replace(".", ","),
        lambda v: f"EUR {v}",
        lambda v: f"{v} kg",
        lambda v: f"{v}m2",
    ],
)
def test_a_column_with_one_unit_throughout_is_numbers(save, spell):
    cells = quoted(map(spell, VALUES))
    _, _, features, targets = content(
        load(save(shops(x=cells, revenue=cells)), keep_wild_targets=True)
    )
    assert [x for (x,) in features] == targets == VALUES


def test_a_comma_in_whole_dollars_marks_thousands(save):
    stream = load(save(shops(revenue=quoted(f"${n},500" for n in range(1, 13)))))
    assert content(stream)[3][:2] == [1500, 2500]


@pytest.mark.parametrize("labels", [["s1", "s2", "s3"], ["1st", "2nd", "3rd"], ["<5", "5-9", ">9"]])
def test_labels_with_figures_in_them_stay_labels(save, labels):
    assert load(save(shops(x=labels * 4))).feature_names == [f"x={label}" for label in labels]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["$1", "€2", "£3"] * 4, "several units"),
        ([f"{v}%" for v in VALUES[:-1]] + ["0.15"], "row 13.*unit, '%'"),
        ([*VALUES[:-1], "12 kg"], "row 13.*'12 kg' is not a number"),
    ],
)
def test_a_cell_in_another_unit_is_never_filled(save, cells, message):
    with pytest.raises(LifelongError, match=message):
        load(save(shops(x=cells)), bad_rows="fill")


def test_a_bound_is_its_number_and_a_flag(save):
    stream = load(save(shops(x=["<1.5", "> 15", "15+", *VALUES[3:]])))
    assert stream.feature_names == ["x", "x is below its bound", "x is above its bound"]
    assert content(stream)[2][:4] == [[1.5, 1, 0], [15, 0, 1], [15, 0, 1], [-4.5, 0, 0]]


def test_a_dash_has_two_readings(save):
    path = save(shops(x=VALUES, revenue=[3, "-", 5] * 4))
    with pytest.raises(LifelongError, match=r"""'-' is not.*`zero: \["-"\]`.*`bad_rows: drop`"""):
        load(path)
    assert content(load(path, zero=["-"], likelihood="poisson"))[3] == [3, 0, 5] * 4
    assert "Dropped 4 of 12" in notes(load(path, bad_rows="drop"))


@pytest.fixture(scope="module")
def model():
    """Fitted to text as `pandas.read_csv` leaves it. The target is 2 x + 3 share - 5 if x < 2."""
    x, share = np.random.default_rng(0).uniform(1, 9, (2, 80)).round(1)
    frame = pd.DataFrame(
        {
            "site": list("ab") * 40,
            "x": [str(value) if value >= 2 else "<2" for value in x],
            "share": [f"{value}%" for value in share],
        }
    )
    y = 2 * np.maximum(x, 2) + 3 * share - 5 * (x < 2)
    return TransferRegressor("site", {"kind": "pooled", "ridge": 1e-8}).fit(frame, y)


def test_new_rows_are_read_as_the_training_rows_were(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new = pd.DataFrame({"site": "a", "x": ["<2", "2", "4"], "share": ["10%", "10 %", "10"]})
    model.save("model.nc")
    new.to_csv("new.csv", index=False)
    main(["predict", "model.nc", "new.csv", "--to", "out.csv"])
    for found in (load_model("model.nc").predict(new), pd.read_csv("out.csv").prediction):
        np.testing.assert_allclose(found, [29, 34, 38], atol=0.01)
    assert model.predict(new.assign(x=4, share=10)) == pytest.approx(38, abs=0.01)
    assert list(model.feature_names_in_) == ["site", "x", "share"]


@pytest.mark.parametrize(("share", "message"), [("$10", "unit, '%'"), (0.1, "may be a fraction")])
def test_new_rows_in_another_unit_are_refused(model, share, message):
    with pytest.raises(LifelongError, match=message):
        model.predict(pd.DataFrame({"site": ["a"], "x": [3], "share": [share]}))
