"""From a table of grouped rows to tasks."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.tables.sheet import Sheet
from lifelong.tables.task_labels import match_tasks
from lifelong.tasks.file import open_tasks, write_tasks
from tests.tables.examples import CLEAN, content, csv, load, notes, shops, table

X = [0.5, 2.5, 1.5] * 4


def test_interleaved_tasks_are_gathered_and_text_becomes_indicators(save):
    stream = load(save(CLEAN))
    assert stream.feature_names == ["price", "day=mon", "day=tue"]
    assert content(stream) == (
        ["北京", "Köln", "NA"],
        [2, 2, 1],
        [[1.5, 1, 0], [0.5, 0, 1], [2.5, 0, 1], [4.25, 1, 0], [3, 1, 0]],
        [10.25, 9.5, 12, -1, 7],
    )


@pytest.mark.parametrize("cell", ["", "NA", "oops", "inf"])
def test_a_bad_cell_is_located_or_its_row_dropped(save, cell):
    path = save("Title\n" + CLEAN.replace("2.5", cell))
    with pytest.raises(LifelongError, match=r"table.csv, row 4, column 'price'.*bad_rows: drop"):
        load(path)
    stream = load(path, bad_rows="drop")
    assert stream.sizes.sum() == 4
    assert "Dropped 1 of 5 rows" in " ".join(stream.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("shop,price,revenue\na,1,3\nb,2,3\n", "is 3 in every row"),
        ("shop,price,revenue\n", "a row of data"),
        (CLEAN.replace("revenue", "sales"), "`target` names 'revenue'"),
        (CLEAN.replace(",", ":"), "separator must be"),
        (CLEAN.replace("day", "price"), "'price' twice"),
        (CLEAN.replace("10.25", "10,25"), "row 2.*no name above it"),
        (CLEAN.replace("NA", '"NA'), "never closed"),
        ("shop;price;revenue\na;1,234;1\na;2,500;2\nb;1;3\n", "Set `decimal`"),
        ("shop,price,revenue\na,$1,1\na,€2,2\nb,£1,3\n", "several units"),
        ("shop,price,revenue\na,1,low\na,2,mid\nb,1,high\n", "3 classes.*exactly two"),
    ],
)
def test_a_file_that_cannot_be_understood_gives_the_cause(save, text, cause):
    with pytest.raises(LifelongError, match=cause):
        load(save(text))


@pytest.mark.parametrize("labels", [("no", "Yes"), ("0", "1"), ("-1", "1"), ("1", "2")])
def test_a_target_of_two_values_is_a_classification(save, labels):
    stream = load(save("shop,x,revenue\na,1,{1}\na,3,{0}\nb,2,{1}\n".format(*labels)))
    assert stream.likelihood == "bernoulli"
    assert content(stream)[-1] == [1, 0, 1]


@pytest.mark.parametrize(("name", "cell"), [("Unnamed: 0", "{}"), ("n", "{}"), ("code", "r{}")])
def test_an_identifier_is_a_feature_only_on_request(save, name, cell):
    rows = "".join(f"{cell.format(n)},s{n % 2},{n % 3},{n * n % 7}\n" for n in range(12))
    path = save(f"{name},shop,x,revenue\n{rows}")
    assert load(path).feature_names == ["x"]
    assert f"{name!r} looks like an identifier" in load(path).notes[0]
    assert load(path, features=["x", name]).feature_names[1].startswith(name)


def test_the_seed_orders_tasks_and_rows(save):
    path = save(CLEAN)
    orders = {tuple(content(load(path, seed, shuffle=True))[-1]) for seed in range(8)}
    assert len(orders) > 3
    assert {tuple(sorted(order)) for order in orders} == {(-1, 7, 9.5, 10.25, 12)}


def test_the_notes_say_what_became_of_every_column(save):
    path = save(shops(id=range(12), x=X, day="mt" * 6, blank=[""] * 12))
    said = notes(load(path))
    for part in (
        "'id' looks like an identifier",
        "numbers: 'x'",
        "each: 'day'",
        "'blank' is empty",
    ):
        assert part in said
    assert "does not list them: 'id', 'day', 'blank'" in notes(load(path, features=["x"]))


@pytest.mark.parametrize("mark", ["NA", "#N/A", "..", "null", "n.a.", "None"])
def test_a_missing_mark_among_numbered_tasks_is_a_bad_row(save, mark):
    path = save(shops(shop=[1, 1, mark, 1, 2, 2, 2, mark, 3, 3, 3, 3], x=X))
    with pytest.raises(LifelongError, match="row 4, column 'shop'"):
        load(path)
    for policy in ("drop", "fill"):
        assert content(load(path, bad_rows=policy))[:2] == (["1", "2", "3"], [3, 3, 4])


def test_na_among_named_tasks_is_a_task_unless_it_is_declared_missing(save):
    assert "`missing: [NA]`" in notes(load(save(CLEAN)))
    assert load(save(CLEAN), missing=["NA"], bad_rows="drop").names == ["北京", "Köln"]


@pytest.mark.parametrize("mark", ["..", ":", "k.A.", "x", "None", "#DIV/0!"])
def test_numbers_among_many_missing_marks_are_numbers(save, mark):
    path = save(shops(gdp=[mark] * 4 + [80.5] + [mark] * 5 + [12, 7.25]))
    stream = load(path, bad_rows="fill")
    assert stream.feature_names == ["gdp", "gdp is missing"]
    assert stream.incomplete
    assert f"in 9 row(s), written as {mark!r}" in notes(stream)
    np.testing.assert_array_equal(content(stream)[2][3:5], [[np.nan, 1], [80.5, 0]])


def test_a_target_among_many_missing_marks_is_numbers(save):
    path = save(shops(x=X, revenue=["x", "x", "x", 1.5, "x", "x", "x", 2, "x", "x", "x", 7]))
    assert content(load(path, bad_rows="drop"))[-1] == [1.5, 2, 7]


def test_a_number_can_be_declared_a_missing_mark(save):
    path = save(shops(x=[-999, *X[1:]]))
    assert load(path, missing=["-999"], bad_rows="drop").sizes.sum() == 11


@pytest.mark.parametrize("top", ["3+", ">2", "3 or more", "many"])
def test_a_short_scale_with_a_word_on_it_is_labels(save, top):
    stream = load(save(shops(children=[0, 1, 2, top] * 3)))
    assert stream.feature_names == [f"children={label}" for label in (0, 1, 2, top)]
    assert stream.sizes.sum() == 12


@pytest.mark.parametrize(
    ("labels", "is_label"),
    [
        (["NA", "EU", "APAC"], True),
        (["-", "+", "++"], True),
        (["Na", "Cl", "Fe"], True),
        (["None", "Brick", "Stone"], True),
        (["NA", "north", "south"], False),
        (["-", "north", "south"], False),
        (["#N/A", "EU", "APAC"], False),
    ],
)
def test_a_mark_is_a_label_among_labels_that_look_like_it(save, labels, is_label):
    stream = load(save(shops(kind=labels * 4)), bad_rows="fill")
    assert (f"kind={labels[0]}" in stream.feature_names) == is_label
    assert ("kind is missing" in stream.feature_names) != is_label


def test_a_task_written_with_and_without_a_point_is_one_task(save):
    path = save(shops(shop=["7", "7.0", "007", " 7 "] * 3, x=X))
    assert content(load(path, keep_leading_zeros=True))[:2] == (["7", "007"], [9, 3])


def test_a_label_that_may_have_lost_a_leading_zero_is_asked_about(save):
    path = save(shops(shop=["1", "01", "10", "02"] * 3, x=X))
    with pytest.raises(LifelongError, match=r"row 2.*'1' may be '01'.*`keep_leading_zeros`"):
        load(path)
    assert content(load(path, keep_leading_zeros=False))[:2] == (["01", "10", "02"], [6, 3, 3])


def test_several_columns_can_name_a_task_together(save):
    columns = {"shop": ["a / b", "a"] * 6, "item": ["007", "b / 007", "007", "007"] * 3}
    stream = load(save(shops(**columns, x=X)), task_column=["Shop", "item"])
    assert content(stream)[:2] == (["a // b / 007", "a / b // 007", "a / 007"], [6, 3, 3])
    assert (stream.feature_names, stream.schema.task_heading) == (["x"], "shop / item")
    new = Sheet.of(pd.DataFrame({"item": [7, 7, 8], "shop": ["a", "a / b", "a"]}))
    places, names = match_tasks(new, ["shop", "item"], stream.names)
    assert (list(places), names[3:]) == ([2, 0, 3], ["a / 8"])
    with pytest.raises(LifelongError, match="row 3, column 'item'"):
        load(save(shops(item=["p", "", "q"] * 4, x=X)), task_column=["shop", "item"])


def test_many_labels_are_one_coded_feature_if_they_recur(save):
    rows = range(4020)
    many = {"pupil_id": [f"c{n % 2010}" for n in rows], "ticket": [f"t{n}" for n in rows]}
    path = save(csv(shop="ab" * 2010, x=X[:3] * 1340, **many, revenue=rows))
    stream = load(path)
    assert (stream.feature_names, stream.coded) == (["x", "pupil_id (mean target)"], [1])
    assert [code for _, code in content(stream)[2]] == [row % 2010 for row in content(stream)[3]]
    assert "'ticket' looks like an identifier or free text" in notes(stream)


def test_recurring_numbers_that_are_named_as_an_identifier_may_be_a_grouping(save):
    path = save(shops(x=X, sample_id=[101, 102, 103] * 4))
    assert "If it is one, list it under `categorical`" in notes(load(path))
    assert "grouping" not in notes(load(path, categorical=["sample_id"]))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_time_column_orders_each_task_s_rows_whatever_the_seed(save, seed):
    weeks = [10, 2, 33, 4] * 3
    path = save(shops(week=weeks, revenue=[week + 0.5 for week in weeks]))
    stream = load(path, seed, time_column="WEEK", shuffle=True)
    assert list(stream.times) == [2, 4, 10, 33] * 3
    assert content(stream)[2:] == ([[2], [4], [10], [33]] * 3, [2.5, 4.5, 10.5, 33.5] * 3)
    assert stream.ordered
    assert not load(path, shuffle=True).ordered


def test_a_date_gives_features_even_if_features_does_not_list_it(save):
    path = save(shops(x=X, date=[f"2024-0{month}-01" for month in (1, 2, 3, 4)] * 3))
    assert load(path, features=["x"], time_column="date").feature_names[1] == "date trend (years)"
    assert load(path).feature_names == ["x", "date trend (years)"]
    assert len(load(path, categorical=["date"]).feature_names) == 5


def test_a_text_follows_its_row_and_needs_no_other_feature(save):
    texts = ["NA", "b c", "B c", "a"] * 3
    path = save(shops(message=texts, revenue=range(12)))
    stream = load(path, 3, text_column="message", shuffle=True)
    assert stream.feature_names == []
    assert stream.texts == ["B c", "NA", "a", "b c"]
    assert table(path, text_column="message").distinct_texts() == stream.texts
    rows = map(int, content(stream)[3])
    assert [stream.texts[text] for text in stream.text_of_row] == [texts[row] for row in rows]


@pytest.mark.parametrize("features", [[], ["x"]])
def test_a_task_file_keeps_times_texts_gaps_and_the_header_s_words(save, tmp_path, features):
    path = save(shops(x=["", *X[1:]], t=[3, 1, 2, 4] * 3, say="pq" * 6, revenue=["no", "yes"] * 6))
    options = {"time_column": "T", "text_column": "say", "bad_rows": "fill", "target": "REVENUE"}
    stream = load(path, features=features, **options)
    write_tasks(tmp_path / "tasks.nc", stream, {})
    with open_tasks(tmp_path / "tasks.nc") as stored:
        np.testing.assert_equal(content(stored), content(stream))
        for name in ("times", "texts", "text_of_row", "incomplete", "ordered", "schema"):
            np.testing.assert_equal(getattr(stored, name), getattr(stream, name))
        assert (stored.schema.target, stored.schema.classes) == ("revenue", ["no", "yes"])
