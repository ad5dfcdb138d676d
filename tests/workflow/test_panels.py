"""A panel of forecasts, from `init` to its files and its report, in one real run."""

import re

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML
from scipy import stats

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from lifelong.propose.forecasts import propose_forecasts
from lifelong.report.intervals import number
from lifelong.tables.file import TableFile
from tests.manual import page
from tests.project import ROOT, Project

SHOPS = pd.read_csv(ROOT / "examples/shop_forecasts.csv")
EXPERTS = list(SHOPS.columns[4:])
ALGORITHMS = ["shared", "boa", "ml_poly"]
LATER = "2025-03-01"
OWN = """
from lifelong.meta import MLPoly

class Own(MLPoly):
    pass
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Beside the proposed scenario, one has other observations later on, and one has one shop."""
    project = Project(tmp_path_factory.mktemp("panels"))
    SHOPS.to_csv(project.folder / "shops.csv", index=False)
    changed = SHOPS.assign(y=SHOPS.y.where(SHOPS.ds <= LATER, 3 * SHOPS.y))
    changed.to_csv(project.folder / "changed.csv", index=False)
    SHOPS.query("unique_id == 'shop 3'").to_csv(project.folder / "one.csv", index=False)
    (project.folder / "own.py").write_text(OWN)
    project.lifelong("init", "shops.csv", "--forecasts")
    config = YAML().load(project.folder / "config.yaml")
    proposed = config["scenarios"]["data"]["forecasts"]
    config["scenarios"]["changed"] = {"forecasts": {**proposed, "path": "changed.csv"}}
    config["scenarios"]["one"] = {
        "forecasts": {"path": "one.csv", "target": "y", "time_column": "ds"},
        "algorithms": {"own": {"kind": "own.py:Own"}},
    }
    config["figures"] = {"dpi": 40, "formats": ["png"]}
    project.write(config)
    project.lifelong("run")
    return project


def test_the_rows_come_back_in_their_order_with_forecasts_and_intervals(run):
    found = run.table("forecasts/data.csv")
    added = [name + end for name in ALGORITHMS for end in ("", "-lo-90", "-hi-90")]
    assert list(found) == ["unique_id", "ds", "cutoff", "y", *added]
    pd.testing.assert_frame_equal(
        found.iloc[:, :4], SHOPS.iloc[:, :4].fillna({"cutoff": "2025-12-01"})
    )
    ahead = found[found.y.isna()]
    assert len(ahead) == 40
    assert ahead.shared.between(ahead["shared-lo-90"], ahead["shared-hi-90"], "neither").all()


def test_later_observations_change_nothing_that_was_forecast_before_them(run):
    first, second = (run.table(f"forecasts/{n}.csv").drop(columns="y") for n in ("data", "changed"))
    before = first.cutoff <= LATER
    pd.testing.assert_frame_equal(first[before], second[before], check_exact=True)
    assert (first.shared != second.shared)[~before].all()


def test_a_user_s_algorithm_heeds_a_cutoff_that_is_not_named(run):
    in_panel = run.table("forecasts/data.csv").query("unique_id == 'shop 3'")
    alone = run.table("forecasts/one.csv")
    np.testing.assert_allclose(alone.own, in_panel.sort_values(["ds", "cutoff"]).ml_poly)
    assert "'cutoff' is taken as the `cutoff_column`" in run.output


def relative_rmse(forecast, rows=slice(None)):
    errors = pd.DataFrame({"own": forecast, "plain": SHOPS[EXPERTS].mean(axis=1)}).sub(
        SHOPS.y, axis=0
    )
    means = (errors**2)[rows].groupby(SHOPS.unique_id).mean()
    return (means.own / means.plain) ** 0.5


def test_scores_are_ratios_within_each_series_and_horizon(run):
    found = run.table("forecasts/data.csv")
    scores = run.table("forecasts/data.scores.csv").set_index("name")
    series = run.table("forecasts/data.series.csv").set_index(["name", "unique_id"])
    horizons = run.table("forecasts/data.horizons.csv").set_index(["name", "horizon"])
    for name, forecast in (("shared", found.shared), ("Naive", SHOPS.Naive)):
        ratios = relative_rmse(forecast)
        np.testing.assert_allclose(series.relative_error[name][ratios.index], ratios)
        assert scores.relative_error[name] == pytest.approx(stats.gmean(ratios))
        second = stats.gmean(relative_rmse(forecast, SHOPS.index % 2 == 1))
        assert horizons.relative_error[name, 2] == pytest.approx(second)
    assert scores.relative_error.is_monotonic_increasing and scores.kind["uniform"] == "baseline"
    judged = found.dropna()
    covered = judged.y.between(judged["shared-lo-90"], judged["shared-hi-90"]).mean()
    assert scores.coverage["shared"] == pytest.approx(100 * covered)


def test_the_meta_regret_adds_up_the_series_on_one_scale(run):
    squares = {name: relative_rmse(SHOPS[name]) ** 2 for name in EXPERTS}
    shared = relative_rmse(run.table("forecasts/data.csv").shared) ** 2
    expected = 36 * (shared.sum() - min(each.sum() for each in squares.values()))
    found = run.table("summary.csv").set_index(["scenario", "algorithm"]).meta_regret
    assert found["data", "shared"] == pytest.approx(expected)


def test_the_report_names_each_series_and_has_every_coming_forecast(run):
    summary = (run.results / "summary.txt").read_text()
    assert "Intervals are 95% over 20 series and 5 stretches of time" in summary
    report = (run.results / "report.html").read_text()
    assert all(re.search(rf">{name}\s*<", report) for name in SHOPS.unique_id.unique())
    ahead = run.table("forecasts/data.csv").query("y.isna()")
    for row in ahead[["shared", "shared-lo-90", "shared-hi-90"]].itertuples(index=False):
        assert "".join(f"<td>{number(value)}</td>" for value in row) in report
    quoted = re.search(r"Combining 5 forecasts.*?plain mean\.", page("forecasts"), re.S)[0]
    assert " ".join(quoted.replace("\n>", " ").split()) in summary


def test_a_panel_is_a_few_jobs_with_shared_by_default(tmp_path):
    project = Project(tmp_path)
    table = {"path": str(ROOT / "examples/shop_forecasts.csv"), "target": "y"}
    project.write({"scenarios": {"s": {"forecasts": table | {"series_column": "unique_id"}}}})
    jobs = make_plan(tmp_path / "config.yaml").of_rule("regret")
    assert [job.arguments["algorithm"].kind for job in jobs] == ["shared", "ml_poly"]
    project.write({"scenarios": {"s": {"losses": {"kind": "gap"}}}, "algorithms": ["shared"]})
    with pytest.raises(LifelongError, match="`shared` learns across the series"):
        make_plan(tmp_path / "config.yaml")


@pytest.mark.parametrize(
    ("table", "roles"),
    [
        (
            SHOPS.rename(columns={"unique_id": "store", "cutoff": "origin"}),
            ["ds", "store", "origin"],
        ),
        (SHOPS.assign(unique_id=SHOPS.unique_id.str[5:]), ["ds", "unique_id", "cutoff"]),
        (SHOPS[::2].drop(columns="cutoff").assign(region="north"), ["ds", "unique_id", None]),
        (SHOPS[:36:2].iloc[:, 1:].assign(actual=SHOPS.y), ["ds", None, "cutoff"]),
        (
            SHOPS.dropna().assign(ds=lambda t: t.index % 36 + 5, cutoff=lambda t: t.ds - 1),
            ["ds", "unique_id", "cutoff"],
        ),
    ],
)
def test_init_finds_the_columns(tmp_path, table, roles):
    table.to_csv(tmp_path / "t.csv", index=False)
    config = YAML().load(propose_forecasts(TableFile(path=tmp_path / "t.csv"), {}, target=None))
    found = config["scenarios"]["data"]["forecasts"]
    assert [found.get(f"{role}_column") for role in ("time", "series", "cutoff")] == roles
    assert found["target"] == "y"
    assert config["algorithms"]["boa"] == {"range_per_expert": True}
    assert "shared" in config["algorithms"]
