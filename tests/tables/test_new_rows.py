"""New rows are read as the training rows were, and written back as they came."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.features import encoder as module
from lifelong.features.encoder import Encoder
from lifelong.features.sheets import as_in_training, fit_encoder, read_new_features
from lifelong.tables.file import TableFile
from lifelong.tables.grouped.feature_columns import read_features
from lifelong.tables.reading import read_sheet
from lifelong.tables.sheet import Sheet
from lifelong.tables.task_labels import match_tasks
from lifelong.tables.writing import write_csv, write_rows

FRAME = pd.DataFrame(
    {
        "count": pd.array([1, 2, 3], dtype="Int64"),
        "open": [True, False, True],
        "grade": pd.Categorical([7, 9, 7]),
        "town": ["Ulm", "Ulm", "Bonn"],
        "day": pd.to_datetime(["2024-01-01", "2025-01-01", "2024-01-01"]),
    }
)
ENCODED = [
    [1, 1, 0, 1, 0, 1, 0, 0],
    [2, 0, 1, 0, 1, 1, 0, 366 / 365.2425],
    [3, 1, 0, 1, 0, 0, 1, 0],
]


def as_sheet(table):
    return Sheet.of(table) if isinstance(table, pd.DataFrame) else table


def fit(table, columns=None, categorical=(), fill=False):
    sheet = as_sheet(table)
    encoder = fit_encoder(sheet, read_features(sheet, columns, categorical, [], None), fill)
    return Encoder.from_json(encoder.to_json())


def encode(encoder, table):
    sheet = as_in_training(as_sheet(table), encoder)
    return encoder.transform(read_new_features(sheet, encoder, None))


def test_a_frame_of_any_types_is_encoded_by_name_after_saving(monkeypatch):
    monkeypatch.setattr(module, "BLOCK_ROWS", 2)
    encoder = fit(FRAME)
    shuffled = FRAME.iloc[:, ::-1].rename(columns=str.upper).assign(unused=[[1]] * 3)
    np.testing.assert_allclose(encode(encoder, shuffled), ENCODED)
    assert encoder.feature_names[:3] == ["count", "open=True", "open=False"]
    assert encoder.label_groups == [[1, 2], [3, 4], [5, 6]]


def test_a_file_is_encoded_as_the_frame_that_it_was_saved_from(save):
    text = FRAME.to_csv(sep=";", index=False).replace("True", "TRUE").replace(";7;", ";7.0;")
    sheet = read_sheet(TableFile(path=save(text)))
    np.testing.assert_allclose(encode(fit(FRAME), sheet), ENCODED)
    assert sheet.notes == ["Matched other spellings in 'open': 'TRUE as True'."]


def test_missing_columns_are_named():
    with pytest.raises(LifelongError, match=r"lacks the column.*'open', 'day'"):
        encode(fit(FRAME), FRAME.drop(columns=["open", "day"]))


def test_a_new_label_gives_a_note_and_is_left_for_the_scaling_to_fill():
    sheet = Sheet.of(pd.DataFrame({"town": ["Kiel", "Bonn"]}))
    found = encode(fit(FRAME, ["town"]), sheet)
    np.testing.assert_array_equal(found, [[np.nan, np.nan], [0, 1]])
    assert "has not seen: 'Kiel'" in sheet.notes[0]


@pytest.mark.parametrize("column", ["count", "town", "day"])
def test_a_missing_cell_is_an_error_unless_the_encoder_fills(column):
    gap = FRAME.assign(**{column: FRAME[column].mask(FRAME.index == 1)})
    for attempt in (fit, lambda rows: encode(fit(FRAME), rows)):
        with pytest.raises(LifelongError, match=f"row 1, column '{column}'"):
            attempt(gap)
    assert np.isnan(encode(fit(FRAME, [column], fill=True), gap)[1]).all()
    assert list(encode(fit(gap, [column], fill=True), gap)[:, -1]) == [0, 1, 0]


def test_a_known_label_is_never_a_missing_mark(save):
    encoder = fit(pd.DataFrame({"region": ["NA", "north"]}))
    assert encode(encoder, read_sheet(TableFile(path=save("region\nNA\n")))).tolist() == [[1, 0]]


def test_the_training_table_settles_what_new_rows_leave_ambiguous(save):
    def sheet(*rows):
        return read_sheet(TableFile(path=save("\n".join(["x;day", *rows]))))

    encoder = fit(sheet("0,5;13/01/2024", "1,5;01/01/2024"))
    year = 365.2425
    np.testing.assert_allclose(encode(encoder, sheet("1.250;01/02/2024")), [[1250, 31 / year]])
    np.testing.assert_allclose(encode(encoder, sheet("1.25;01/14/2024")), [[1.25, 13 / year]])


def test_tasks_match_as_spelt_or_else_as_a_spreadsheet_would_respell_them():
    known = ["007", "12", "North", "a", "A"]
    labels = ["7", "12.0", " North ", "NORTH", "A", "South", "a", "South"]
    sheet = Sheet(cells=pd.DataFrame({"shop": labels}))
    task_of_row, names = match_tasks(sheet, "Shop", known)
    assert (list(task_of_row), names) == ([0, 1, 2, 2, 4, 5, 3, 5], [*known, "South"])
    assert "'7 as 007'" in sheet.notes[0]


def test_a_number_that_fits_two_known_tasks_is_a_new_task():
    assert match_tasks(Sheet.of(pd.DataFrame({"shop": [7]})), "shop", ["07", "007"])[1][2:] == ["7"]


def test_a_frame_s_numbered_tasks_have_the_names_that_a_file_gives_them():
    assert match_tasks(Sheet.of(pd.DataFrame({"shop": [7.0, 1e12]})), "shop", [])[1] == [
        "7",
        str(10**12),
    ]
    with pytest.raises(LifelongError, match=r"row 1, column 'shop'.*no task"):
        match_tasks(Sheet.of(pd.DataFrame({"shop": [7, np.nan]})), "shop", [])


def test_rows_are_written_back_as_they_came_and_run_no_formula(save, tmp_path):
    text = 'shop;=x;prediction\n007;-1,50;a\n North ;=1+1;"b\nc"\n@home;-A1;-\n'
    sheet = read_sheet(TableFile(path=save(text)), ["shop"])
    write_rows(tmp_path / "out.csv", sheet, {"prediction": np.array([-1.5, 2, 3])})
    written = pd.read_csv(tmp_path / "out.csv", dtype=str, header=None)
    assert written.to_numpy().tolist() == [
        ["shop", "'=x", "prediction (input)", "prediction"],
        ["007", "-1,50", "a", "-1.5"],
        [" North ", "'=1+1", "b\nc", "2.0"],
        ["'@home", "'-A1", "-", "3.0"],
    ]


def test_a_written_table_reads_back_as_pandas_s_own_does(tmp_path):
    odd = pd.DataFrame(
        {"a,b": [1e-7, np.nan, -2e22], "whole": [1.0, 2, -0.0], "say": ['a "b"', None, "c\r"]}
    )
    frame = pd.concat([FRAME, odd], axis=1)
    write_csv(tmp_path / "ours.csv", frame)
    frame.to_csv(tmp_path / "theirs.csv", index=False, lineterminator="\r\n")
    pd.testing.assert_frame_equal(*(pd.read_csv(tmp_path / f"{n}.csv") for n in ("ours", "theirs")))
