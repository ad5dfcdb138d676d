"""Targets far from all others: data if a feature explains them, and otherwise a question."""

import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.tables.file import Grouping
from lifelong.tables.grouped.rows import Targets, read_grouped
from lifelong.tables.grouped.wild import WildTargetsError, wild_rows
from lifelong.tables.sheet import Sheet
from tests.tables.examples import csv, load, notes

TASKS = np.repeat(np.arange(10), 30)
ROWS = np.arange(300)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def read(y, **features):
    sheet = Sheet.of(pd.DataFrame({"task": TASKS, **features}))
    return read_grouped(Grouping(task_column="task"), sheet, Targets(y, []))


@pytest.mark.parametrize("typos", [[99999], [-999, -999], [99999, 999]])
def test_mistyped_targets_are_wild(rng, typos):
    y = 10.0 * TASKS + rng.standard_normal(300)
    y[[3, 100][: len(typos)]] = typos
    assert list(np.flatnonzero(wild_rows(y, TASKS))) == [3, 100][: len(typos)]


def test_a_long_tail_a_giant_task_and_rare_claims_are_not_wild(rng):
    assert not any(wild_rows(rng.lognormal(0, 1, 300), TASKS).any() for _ in range(100))
    assert not wild_rows(rng.normal(5, 1, 300) * np.where(TASKS, 1, 1e4), TASKS).any()
    assert not wild_rows(rng.lognormal(5, 1, 300) * (rng.random(300) < 0.02), TASKS).any()
    two_rows = np.append(rng.normal(5, 1, 300), [1e6, 1.2e6])
    assert not wild_rows(two_rows, np.append(TASKS, [10, 10])).any()


def test_an_exposure_explains_a_large_count_and_a_large_rate(rng):
    exposure = np.append([1e4, 1e-4], np.ones(298))
    y = np.maximum(rng.poisson(5 * exposure), 1.0)
    assert wild_rows(y, TASKS)[0] and not wild_rows(y, TASKS, exposure).any()


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("kind", ["flag", "label", "size"])
def test_a_large_target_that_a_feature_explains_is_data(rng, kind, count):
    is_event = np.isin(ROWS, [7, 100, 250][:count])
    feature = {
        "flag": is_event * 1,
        "label": np.where(is_event, "sale", rng.choice(["plain", "quiet"], 300)),
        "size": rng.uniform(1, 2, 300) + 50 * is_event,
    }[kind]
    y = rng.normal(100, 5, 300) + 400 * is_event
    assert wild_rows(y, TASKS).sum() == count
    assert len(read(y, x=rng.random(300), feature=feature).targets) == 300


def test_a_threshold_and_features_that_multiply_explain_a_target(rng):
    heat = rng.uniform(0, 40, 300)
    assert read(rng.normal(100, 5, 300) + 400 * (heat >= np.sort(heat)[-3]), heat=heat)
    a, b = rng.uniform(0, 1, (2, 300))
    a[5] = b[5] = 1.4
    y = np.exp(4 * a + 4 * b + rng.normal(0, 0.1, 300))
    assert wild_rows(y, TASKS)[5] and read(y, a=a, b=b)


def test_a_slip_among_real_events_is_still_asked_about(rng):
    is_event = np.isin(ROWS, [7, 100, 250])
    y = np.where(ROWS == 100, 50_000, rng.normal(100, 5, 300) + 400 * is_event)
    with pytest.raises(WildTargetsError, match=r"1 target.*row 100 \(50000"):
        read(y, event=is_event)


def test_features_that_have_nothing_to_do_with_a_slip_do_not_explain_it(rng):
    for row in rng.integers(300, size=20):
        features = {f"x{n}": rng.normal(size=300) for n in range(5)}
        y = np.where(row == ROWS, 999, features["x0"] + rng.normal(size=300))
        with pytest.raises(WildTargetsError):
            read(y, **features, flag=rng.random(300) < 0.05, kind=rng.choice(list("abc"), 300))


def test_the_user_says_whether_to_keep_what_nothing_explains(save, rng):
    y = np.where(ROWS == 40, 99999, rng.normal(size=300))
    path = save(csv(shop=TASKS, x=rng.random(300), revenue=y))
    with pytest.raises(LifelongError, match=r"row 42 \(99999, in '1'\).*`keep_wild_targets`"):
        load(path)
    assert load(path, keep_wild_targets=True).sizes.sum() == 300
    without = load(path, keep_wild_targets=False)
    assert without.sizes.sum() == 299 and 42 not in without.row_in_table
    assert "row 42 (99999" in notes(without)
