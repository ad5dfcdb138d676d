"""Files as people save them."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.tables import file, formats
from tests.tables.examples import CLEAN, content, csv, load, notes, shops, table

FRAME = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False)
SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Sales, 2024\n\n" + CLEAN,
    "padded title": "Sales,,,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "letter case": CLEAN.replace("shop", "Shop").replace("revenue", "REVENUE"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "a row of totals": CLEAN + "Total,11.75,,37.75\n",
    "a pivot table's margin": CLEAN + "All,11.75,,37.75\n",
    "a total in another language": CLEAN + "Gesamt,11.75,,37.75\n",
    "a mean with no label": CLEAN + ",2.35,,7.55\n",
    "a total on top": CLEAN.replace("revenue\n", "revenue\nTotal,11.75,,37.75\n"),
    "subtotals": CLEAN.replace("NA,", "Köln Total,6.75,,11\nNA,"),
    "footnotes": CLEAN + "\nSource: the tills\n* in euros\n",
    "a row of units": CLEAN.replace("revenue\n", "revenue\n,EUR/kg,,EUR\n"),
    "two files joined": CLEAN.replace("NA,", "shop,price,day,revenue\nNA,"),
    "an accountant's negative": CLEAN.replace("-1", "(1.00)"),
    "a minus at the end": CLEAN.replace("-1", "1.00-"),
    "full-width digits": CLEAN.replace("12", "\uff11\uff12"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "R's write.table": "".join(
        f'"{n}" ' * bool(n) + re.sub(r"([^\W\d]+)", r'"\1"', line).replace(",", " ") + "\n"
        for n, line in enumerate(CLEAN.splitlines())
    ),
    "no last line end": CLEAN.strip(),
    "pandas's index": "".join(f"{n or ''},{s}\n" for n, s in enumerate(CLEAN.splitlines())),
    "R's row names": "".join(
        f"{n},{s}\n" if n else f"{s}\n" for n, s in enumerate(CLEAN.splitlines())
    ),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_equals_the_clean_one(save, text):
    assert content(load(save(text, "saved.csv"))) == content(load(save(CLEAN)))


def test_excel_and_parquet_equal_the_clean_file(save, tmp_path):
    FRAME.to_excel(tmp_path / "table.xlsx", startrow=2, startcol=1)
    FRAME.set_axis([9, 4, 7, 1, 3]).to_parquet(tmp_path / "table.parquet")
    for name in ("table.xlsx", "table.parquet"):
        assert content(load(tmp_path / name)) == content(load(save(CLEAN)))


def test_another_encoding_is_named_as_the_cause_and_can_be_set(save):
    path = save(CLEAN, "wide.csv", "utf-16")
    with pytest.raises(LifelongError, match="`encoding`"):
        load(path)
    assert content(load(path, encoding="utf-16")) == content(load(save(CLEAN)))


def test_files_past_a_limit_are_refused(save, monkeypatch):
    monkeypatch.setattr(formats, "MAX_TABLE_COLUMNS", 3)
    with pytest.raises(LifelongError, match="too large"):
        load(save(CLEAN))
    monkeypatch.setattr(file, "MAX_FILE_BYTES", 10)
    with pytest.raises(LifelongError, match="over the limit"):
        load(save(CLEAN))


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip"])
def test_a_compressed_file_is_read_up_to_the_limit(save, tmp_path, monkeypatch, ending):
    FRAME.to_csv(path := tmp_path / f"table.csv.{ending}", index=False)
    assert content(load(path)) == content(load(save(CLEAN)))
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", 50)
    with pytest.raises(LifelongError, match="once decompressed"):
        load(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("table.feather", FRAME.to_feather),
        ("table.dta", FRAME[["price"]].to_stata),
        ("table.pkl", FRAME.to_pickle),
        ("table.json", FRAME.to_json),
        ("gzip.csv", lambda path: FRAME.to_csv(path, compression="gzip")),
    ],
)
def test_a_format_that_is_not_read_is_named_as_the_cause(tmp_path, name, write):
    write(tmp_path / name)
    with pytest.raises(LifelongError, match="format that is not read"):
        load(tmp_path / name)


def test_a_column_of_lists_matters_only_if_it_is_used(save, tmp_path):
    FRAME.assign(scores=[[1, 2]] * 5).to_parquet(path := tmp_path / "table.parquet")
    assert content(load(path)) == content(load(save(CLEAN)))
    assert "'scores' holds lists" in notes(load(path))
    with pytest.raises(LifelongError, match="'scores' holds lists"):
        load(path, features=["scores"])


def test_merged_cells_count_for_each_of_their_rows(save, tmp_path):
    clean = save(shops(size=[5, 5, 5, 5, 7, 7, 7, 7, 2, 2, 2, 2], week=[1, 2, 3, 4] * 3))
    pd.read_csv(clean).set_index(["shop", "size", "week"]).to_excel(tmp_path / "merged.xlsx")
    assert content(load(tmp_path / "merged.xlsx")) == content(load(clean))


def test_a_task_that_is_named_only_in_its_first_row_is_filled_down(save):
    x = [3, 1, 2] * 4
    outline = load(save(shops(shop="A   B   C   ", x=x), "outline.csv"))
    assert content(outline) == content(load(save(shops(x=x))))
    with pytest.raises(LifelongError, match="row 4, column 'shop'"):
        load(save(shops(shop="AA  B   C   ", x=x)))


def test_numbers_kept_as_text_in_a_workbook_are_read(tmp_path):
    prices = ["1.234,5", "2,5", "0,5", "3", "4,25"]
    FRAME.assign(price=prices, stock="1.200").to_excel(path := tmp_path / "text.xlsx", index=False)
    np.testing.assert_array_equal(content(load(path))[2][0], [1234.5, 1, 0, 1200])


def test_a_last_row_that_only_sounds_like_a_margin_is_data(save):
    text = "quality,shop,revenue\nGood,1,4\nPoor,1,9\nGood,2,1\nPoor,2,3\nAverage,2,7\n"
    assert load(save(text)).sizes.sum() == 5


def test_neither_the_name_of_the_file_nor_the_case_of_a_column_is_part_of_what_is_read(save):
    first = table(save(CLEAN), features=["price"])
    second = table(save(CLEAN, "other.txt"), target="Revenue", features=["PRICE"])
    assert first.identity() == second.identity()
    assert first.load(0).notes == second.load(0).notes
    assert first.load(0).schema == second.load(0).schema
    assert first.identity() != table(save(CLEAN), features=["day"]).identity()


def test_columns_that_differ_only_in_case_are_not_taken_for_each_other(save):
    path = save("shop,y,Y\na,1,2\na,5,4\nb,3,7\n")
    assert table(path, target="y").identity() != table(path, target="Y").identity()
    assert content(load(path, target="Y"))[-1] == [2, 4, 7]


def test_a_header_of_two_rows_is_read_if_the_lower_names_every_column(save):
    clean = csv(shop="aabb", price=[1, 2, 3, 5], size=[4, 2, 6, 1], revenue=[3, 1, 4, 2])
    expected = content(load(save(clean)))
    assert content(load(save("shop,Inputs,,revenue\n" + clean))) == expected
    with pytest.raises(LifelongError, match="header of two rows"):
        load(save("shop,Inputs,,revenue\n,price,size,\n" + clean.partition("\n")[2]))


@pytest.mark.parametrize("notes", [[["Sales"], ["From the tills"]], [["shop", "its name"]] * 2])
def test_a_first_sheet_of_notes_is_named_as_the_cause(tmp_path, notes):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame(notes).to_excel(book, sheet_name="About", header=False, index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False)
    with pytest.raises(LifelongError, match=r"'About', seems to hold notes.*`sheet`.*'Data'"):
        load(tmp_path / "book.xlsx")
    assert load(tmp_path / "book.xlsx", sheet="Data").names
