"""What `lifelong init` proposes, asks and warns of."""

import numpy as np
import pytest
from ruamel.yaml import YAML

from lifelong.cli import main
from lifelong.pipeline.plan import make_plan
from tests.tables.examples import csv

RNG = np.random.default_rng(0)
SHOP = np.repeat(list("ABCD"), 10)
X, Z, Y = RNG.uniform(1, 9, (3, 40)).round(3)


@pytest.fixture
def init(tmp_path):
    """Run the command on some columns, and return the table's settings and the config's text."""

    def init(*flags, **columns):
        config, table = tmp_path / "config.yaml", tmp_path / "table.csv"
        table.write_text(csv(**columns))
        main(["init", str(table), "--to", str(config), *flags])
        text = config.read_text()
        keys = YAML(typ="safe").load(text)
        settings = keys["scenarios"]["data"]["forecasts"] if "--forecasts" in flags else None
        return settings or keys["datasets"]["data"], " ".join(text.replace("#", "").split())

    return init


def test_the_proposal_is_a_study_that_saves_a_model(init, tmp_path):
    dates = [f"2024-{month:02}-01" for month in range(1, 11)] * 4
    settings, text = init(shop=SHOP, month=dates, no=X, y=Y)
    assert (settings["time_column"], settings["features"]) == ("month", ["no", "month"])
    assert "split: time" in text and "model: best" in text and "blend:" in text
    assert make_plan(tmp_path / "config.yaml").jobs


def test_a_column_that_is_constant_in_each_task_is_not_the_target(init):
    settings, _ = init(farm=SHOP, x=X, kg=Y, mean_kg=np.repeat(Z[:4], 10))
    assert (settings["task_column"], settings["target"]) == ("farm", "kg")


def test_roles_that_the_table_does_not_show_are_asked_for_together(init, tmp_path):
    columns = {"colour": list("rgby") * 10, "size": list("smlxw") * 8, "height": X, "weight": Y}
    asked = r"(?s)'colour', 'size'.*--task-column colour.*'weight', 'height'.*--target weight"
    with pytest.raises(SystemExit, match=asked):
        init(**columns)
    assert not (tmp_path / "config.yaml").exists()
    settings, _ = init("--task-column", "Size", "--target", "height", **columns)
    assert settings["features"] == ["colour", "weight"]


def test_a_table_sorted_by_its_outcome_is_not_grouped_by_it(init):
    with pytest.raises(SystemExit, match="--task-column"):
        init(died=np.repeat(["no", "yes"], 20), ward=[1, 2, 3, 4, 5] * 8, x=X)


def test_missing_features_are_filled_and_their_columns_named(init):
    settings, text = init(shop=SHOP, x=X, gdp=[".."] * 30 + list(Z[:10]), y=Y)
    assert settings["bad_rows"] == "fill"
    assert "40 rows in 4 tasks" in text and "'gdp' lacks a value in 30 row(s)" in text


def test_rows_are_dropped_only_when_asked(init):
    columns = {"shop": SHOP, "x": X, "y": ["", *Y[1:]]}
    with pytest.raises(SystemExit, match=r"'y' lacks a value in 1 of 40 rows.*--bad-rows"):
        init(**columns)
    assert "Dropped 1 of 40 rows" in init("--bad-rows", "fill", **columns)[1]


@pytest.mark.parametrize(
    ("leak", "target"),
    [
        (np.log(Y), Y),
        (-Y, Y > 5),
        (np.array(["no", "perhaps", "yes"])[(Y // 3).astype(int)], Y >= 3),
    ],
)
def test_a_feature_that_determines_the_target_is_left_out_with_a_warning(init, leak, target):
    settings, text = init(shop=SHOP, x=X, leak=leak, y=target)
    assert settings["features"] == ["x"]
    assert "Warning: 'leak' determines the target" in text


def test_features_that_add_up_to_the_target_are_warned_of(init):
    _, text = init(shop=SHOP, cash=X, card=Z, other=Y, y=X + Z)
    assert "Warning: a weighted sum of 'cash', 'card' determines the target" in text


def test_a_feature_that_only_predicts_well_gets_no_warning(init):
    assert "Warning" not in init(shop=SHOP, x=X, z=Z, y=X + Y / 5)[1]


def test_sentences_are_offered_as_the_text(init, tmp_path):
    columns = {"team": SHOP, "message": [f"ticket number {n} here" for n in range(40)], "y": Y > 5}
    with pytest.raises(SystemExit, match="--text-column"):
        init(**columns)
    settings, _ = init("--text-column", "message", **columns)
    assert (settings["text_column"], settings["features"]) == ("message", [])
    assert make_plan(tmp_path / "config.yaml").jobs


def test_a_message_of_the_reader_names_the_flag_that_settles_it(init):
    columns = {"shop": SHOP, "date": [f"01/{month:02}/2024" for month in range(1, 11)] * 4, "y": Y}
    with pytest.raises(SystemExit, match="--day-first or --no-day-first"):
        init(**columns)
    assert init("--no-day-first", **columns)[0]["day_first"] is False


def test_forecasts_are_recognised_when_the_flag_says_so(init, tmp_path):
    with pytest.raises(SystemExit, match=r"'load', 'a', 'b'.*--target load"):
        init("--forecasts", week=range(40), load=Y, a=X, b=Z)
    settings, _ = init("--forecasts", week=range(40), actual=Y, a=X, b=Z)
    expected = {"target": "actual", "time_column": "week"}
    assert settings == {"path": "table.csv", **expected}
    assert make_plan(tmp_path / "config.yaml").jobs


COUNTS = RNG.poisson(np.exp(X / 3))


@pytest.mark.parametrize(
    ("name", "target", "likelihood", "remark"),
    [
        ("y", COUNTS, "poisson", "holds counts"),
        ("claims", RNG.poisson(9 * Z), "poisson", "--exposure-column weeks"),
        ("claims", np.arange(40) % 7, "poisson", "holds counts"),
        ("score", COUNTS, None, "give `--likelihood poisson`"),
        ("y", np.clip(COUNTS, 1, 5), None, "give `--likelihood poisson`"),
        ("y", np.exp(2 * Y), None, "try `--likelihood lognormal`"),
        ("y", COUNTS - 3, None, ""),
        ("y", (COUNTS > 12).astype(int), None, "classification"),
    ],
)
def test_counts_are_proposed_and_other_likelihoods_mentioned(
    init, name, target, likelihood, remark
):
    settings, text = init("--target", name, shop=SHOP, x=X, weeks=Z, **{name: target})
    assert settings.get("likelihood") == likelihood
    assert remark in text


def test_an_exposure_and_an_agent_are_no_features(init):
    flags = ["--exposure-column", "weeks", "--agent-column", "owner"]
    settings, _ = init(*flags, shop=SHOP, x=X, weeks=Z, owner=SHOP < "C", y=RNG.poisson(Z))
    assert (settings["likelihood"], settings["features"]) == ("poisson", ["x"])
    assert (settings["exposure_column"], settings["agent_column"]) == ("weeks", "owner")


def test_a_grouping_in_numbers_is_categorical_unless_it_renames_the_task(init):
    columns = {"sample_id": [101, 102, 103, 104, 105] * 8, "zip_id": np.repeat([7, 3, 9, 4], 10)}
    settings, _ = init("--task-column", "shop", shop=SHOP, x=X, **columns, y=Y)
    assert (settings["features"], settings["categorical"]) == (["x", "sample_id"], ["sample_id"])


def test_numbers_that_predict_better_as_labels_are_categorical(init):
    room = np.arange(40) % 5
    settings, _ = init(shop=SHOP, room=room, y=Y / 9 + 5 * (room % 2))
    assert settings["categorical"] == ["room"]


STEP, SHUFFLED = np.arange(40) % 10, RNG.permutation(40)
DAYS = np.datetime64("2024-01-01") + 30 * STEP


@pytest.mark.parametrize(
    ("columns", "time"),
    [
        ({"order_date": DAYS}, "order_date"),
        ({"sold": DAYS, "opened": np.repeat(DAYS[:4], 10)}, "sold"),
        ({"year": 1990 + STEP}, "year"),
        ({"year": 1990 + SHUFFLED % 3}, "year"),
        ({"Jahr": 1990 + STEP}, "Jahr"),
        ({"stamp": (202201 + STEP) / 100}, "stamp"),
        ({"visit": STEP}, "visit"),
        ({"week": [f"week {step}" for step in STEP]}, "week"),
        ({"year": 2020 + STEP // 4, "quarter": 1 + STEP % 4}, ["year", "quarter"]),
        ({"year": 2020 + STEP // 5, "month": 1 + STEP % 5}, ["year", "month"]),
        ({"day": STEP % 7}, None),
        ({"days": SHUFFLED % 20}, None),
        ({"item": STEP}, None),
    ],
)
def test_a_table_with_a_time_is_split_in_time(init, columns, time):
    settings, text = init(shop=SHOP, x=X, **columns, y=Y)
    assert settings.get("time_column") == time
    assert ("split: time" in text) == bool(time)


@pytest.mark.parametrize(
    "columns",
    [
        {"born": np.datetime64("2010-01-01") + SHUFFLED, "y": Y},
        {"ordered": DAYS, "shipped": DAYS + 2, "y": Y},
        {"visit": STEP % 5, "y": Y},
        {"Woche": STEP, "y": STEP + Y / 9},
    ],
)
def test_what_may_be_a_time_is_asked_about(init, columns):
    with pytest.raises(SystemExit, match=r"may have a time.*--time-column.*--no-time"):
        init(shop=SHOP, x=X, **columns)
    assert "time_column" not in init("--no-time", shop=SHOP, x=X, **columns)[0]


def test_a_word_or_a_dash_among_numbers_is_asked_about(init):
    columns = {"shop": SHOP, "x": ["trace", "NA", *X[2:]], "z": ["-", *Z[1:]], "y": Y}
    asked = (
        r"(?s)'trace' in 1 row.*--missing=trace --missing=NA.*'-' in 1 row.*--zero=-.*--missing=-"
    )
    with pytest.raises(SystemExit, match=asked):
        init(**columns)
    settings, text = init("--missing=trace", "--missing=NA", "--zero=-", **columns)
    assert (settings["zero"], settings["bad_rows"]) == (["-"], "fill")
    assert "'x' lacks a value in 2 row(s)" in text and "'z' lacks" not in text


def test_a_wild_target_is_left_for_the_user_to_settle(init):
    settings, text = init(shop=SHOP, x=X, y=[*Y[:-1], 99999])
    assert "keep_wild_targets" not in settings
    assert "row 41 (99999, in 'D')" in text and "keep_wild_targets: true" in text


@pytest.mark.parametrize("name", ["2022-0{}", "202{}", "sales_202{}", "Week {}"])
def test_a_table_with_a_column_for_each_time_is_told_to_be_reshaped(init, name):
    columns = {name.format(n): (100 * X[n : n + 4]).astype(int) for n in range(1, 6)}
    with pytest.raises(SystemExit, match=r"wide form.*melt\(\['shop'\]"):
        init(shop="ABCD", **columns)
