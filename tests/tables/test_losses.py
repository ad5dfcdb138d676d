"""Which columns and rows of a file are a loss matrix."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.datasets.table import LossTable

LOSSES = "a,b\n0.5,-2\n1000.25,3\n"
MATRIX = pd.DataFrame(np.random.default_rng(0).uniform(15, 35, (8, 3)).round(1), columns=[*"abc"])
DATES = pd.date_range("2024-01-01", periods=8).astype(str)
LONG = MATRIX.assign(date=DATES).melt("date", var_name="model", value_name="mae")


@pytest.fixture
def read(save):
    return lambda frame, index=False, **options: LossTable(
        path=save(frame.to_csv(index=index)), **options
    ).load(0)


def assert_is_the_matrix(found):
    assert found.names == ["a", "b", "c"]
    np.testing.assert_array_equal(found.losses, MATRIX)
    assert "The experts are the columns 'a', 'b', 'c'." in found.notes


@pytest.mark.parametrize(
    "text",
    [
        LOSSES,
        "\ufeffMy losses\r\n\r\na;b\r\n0,5;-2\r\n\r\n1.000,25;3\r\n",
        "task,a,b,remarks\n1,0.5,-2,checked\n2,1000.25,3,\nSum,1000.75,1,\n",
        ",a,b\n0,0.5,-2\n1,1000.25,3\n",
        "when,a,b\n01/02/2024,0.5,-2\n02/02/2024,1000.25,3\n",
        "name,a,b\nfirst,0.5,-2\nsecond,1000.25,3\n",
    ],
)
def test_a_loss_matrix_is_read_however_it_was_saved(save, text):
    names, losses, _ = LossTable(path=save(text)).load(0)
    assert names == ["a", "b"]
    np.testing.assert_array_equal(losses, [[0.5, -2], [1000.25, 3]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LOSSES.replace("-2", ""), "row 2, column 'b'"),
        (LOSSES.removeprefix("a,b\n"), "Add a header"),
        ("1e-3,2e-3\n1,2\n", "Add a header"),
    ],
)
def test_a_bad_loss_matrix_gives_the_cause(save, text, cause):
    with pytest.raises(LifelongError, match=cause):
        LossTable(path=save(text)).load(0)


LABELS = {
    "from one": range(1, 9),
    "years": range(2011, 2019),
    "down": range(80, 0, -10),
    "with gaps": [3, 17, 18, 25, 31, 40, 77, 78],
    "shuffled": [23, 21, 28, 22, 27, 24, 26, 25],
    "halves": np.arange(8) / 2,
    "months as years": (2020 + np.arange(8) / 12).round(2),
    "identifiers": [1043, 877, 2291, 5120, 640, 999, 3001, 1200],
    "blocks": [1, 1, 2, 2, 3, 3, 4, 4],
    "cycles": [1, 2, 3, 4] * 2,
    "dates": DATES,
    "words": list("stuvwxyz"),
}


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_a_column_of_labels_is_left_out_whatever_it_is_called_or_counts_in(read, labels):
    found = read(pd.concat([pd.DataFrame({"series": "H1", "origin": labels}), MATRIX], axis=1))
    assert_is_the_matrix(found)
    assert "'origin' labels the rows" in " ".join(found.notes)


def test_a_counter_is_left_out_wherever_it_stands(read):
    assert_is_the_matrix(read(MATRIX.assign(n=range(8))))


@pytest.mark.parametrize("cells", [[21, 30, 17, 25, 33, 19, 28, 22], [1] * 8])
def test_a_column_that_may_be_labels_or_losses_is_asked_about(read, cells):
    frame = pd.concat([pd.DataFrame({"n": cells}), MATRIX], axis=1)
    with pytest.raises(LifelongError, match=r"'n' may label the tasks.*`columns`"):
        read(frame)
    assert_is_the_matrix(read(frame, columns=["A", "b", "c"]))
    assert read(frame, columns=["n", "a"]).names == ["n", "a"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"a": [0, 1] * 4, "b": [1, 0] * 4, "c": 0.5}),
        pd.DataFrame({"rises": np.arange(8) / 7, "falls": np.arange(8)[::-1] / 7}),
        pd.DataFrame({"counts": [21, 30, 21, 25, 33, 19, 30, 22]}).join(MATRIX),
        MATRIX.assign(mean=MATRIX.mean(axis=1) - 2, all=MATRIX.a[::-1].to_numpy()),
        MATRIX.set_axis(["seasonal", "week", "year"], axis=1),
        MATRIX.set_axis(["0", "1", "2"], axis=1),
        MATRIX.set_axis(["16", "32", "64"], axis=1),
    ],
)
def test_experts_that_look_a_little_like_labels_or_margins_are_kept(read, frame):
    assert read(frame).names == list(frame)


@pytest.mark.parametrize("summary", ["sum", "mean", "max"])
@pytest.mark.parametrize("name", ["All", "Grand Total"])
def test_the_margins_of_a_pivot_table_are_left_out(read, summary, name):
    pivot = LONG.pivot_table("mae", "date", "model", summary, margins=True, margins_name=name)
    assert_is_the_matrix(read(pivot.round(2), index=True))


@pytest.mark.parametrize("summaries", [["sum", "mean"], ["mean", "std"]])
def test_several_rows_of_summaries_are_left_out(read, summaries):
    frame = pd.concat([MATRIX.set_axis(list("stuvwxyz")), MATRIX.agg(summaries).round(2)])
    assert_is_the_matrix(read(frame, index=True))


def test_sums_with_no_label_or_at_the_left_are_left_out(read):
    assert_is_the_matrix(read(pd.concat([MATRIX, MATRIX.agg(["sum"])])))
    assert_is_the_matrix(read(pd.concat([MATRIX.sum(axis=1).rename("Total"), MATRIX], axis=1)))


@pytest.mark.parametrize("cell", ["inf", "0.5 ± 0.1"])
def test_a_column_of_unreadable_losses_is_not_taken_for_labels(read, cell):
    with pytest.raises(LifelongError, match="row 2, column 'd'"):
        read(MATRIX.assign(d=cell))


def test_margins_in_another_language_are_told_by_their_numbers(read):
    frame = MATRIX.set_axis(DATES).assign(Summe=MATRIX.sum(axis=1).to_numpy())
    frame.loc["Summe"] = frame.sum()
    assert_is_the_matrix(read(frame, index=True))


@pytest.mark.parametrize(
    "frame", [LONG, LONG.rename(columns={"model": "who"}), LONG.assign(rmse=LONG.mae**1.1)]
)
def test_the_long_form_is_named(read, frame):
    with pytest.raises(LifelongError, match="long form"):
        read(frame)


@pytest.mark.parametrize("labels", [DATES, list("stuvwxyz"), range(8)])
def test_a_row_of_data_is_not_taken_for_the_header(save, labels):
    with pytest.raises(LifelongError, match=r"row 1.*Add a header"):
        LossTable(path=save(MATRIX.set_axis(labels).to_csv(header=False))).load(0)


def test_names_that_look_like_losses_are_settled_by_a_label_or_by_columns(read):
    rates = ["0.1", "0.01", "0.001"]
    frame = MATRIX.set_axis(rates, axis=1)
    assert read(frame, columns=rates).names == rates
    assert read(frame.rename_axis("task"), index=True).names == rates
    assert read(frame, index=True).names == rates
    assert read(frame.rename("H{}".format).rename_axis("series"), index=True).names == rates


def test_an_expert_is_absent_only_where_that_is_allowed_and_never_by_a_slip(save):
    text = LOSSES.replace("-2", "NA")
    with pytest.raises(LifelongError, match="allow_absent"):
        LossTable(path=save(text)).load(0)
    found = LossTable(path=save(text), allow_absent=True).load(0)
    np.testing.assert_array_equal(found.losses, [[0.5, np.nan], [1000.25, 3]])
    for broken in (text.replace("NA", "2x"), text.replace("0.5", "")):
        with pytest.raises(LifelongError, match="row 2"):
            LossTable(path=save(broken), allow_absent=True).load(0)
