"""The result files that the docs promise."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lifelong import netcdf
from lifelong.report.result import Result
from lifelong.report.summary import summary_csv
from tests.project import ROOT, SMALL, edited

FIXED = {"ridge": 0.1, "atoms": 2, "sparsity": 0.1, "shrinkage": 0.1}


def test_a_scenario_publishes_its_regrets(undisturbed):
    data, summary = undisturbed.dataset("regret/easy.nc"), undisturbed.table("summary.csv")
    assert data.loss.dims == data.best_loss.dims == ("seed", "task", "representation")
    assert data.weight.dims == ("algorithm", "seed", "task", "representation")
    assert data.choice.dims == data.regret.dims == ("algorithm", "seed", "task")
    assert list(data.representation[:2]) == ["identity", "without x1"]

    suffered = (data.weight * data.loss).sum("representation").cumsum("task")
    np.testing.assert_allclose(
        data.meta_regret, suffered - data.loss.cumsum("task").min("representation"), atol=1e-12
    )
    oracle = data.best_loss.cumsum("task").min("representation")
    np.testing.assert_allclose(data.regret, (suffered - oracle) / data.task)
    final = data.meta_regret.isel(task=-1)
    assert list(summary.algorithm) == ["ftl", "ftl_dp"]
    np.testing.assert_allclose(summary.meta_regret, final.mean("seed"))
    half = 12.7062 * final.std("seed", ddof=1) / np.sqrt(2)
    np.testing.assert_allclose(summary.meta_regret_high - summary.meta_regret, half, rtol=1e-5)
    for extension, start in (("png", b"\x89PNG"), ("pdf", b"%PDF")):
        assert (undisturbed.results / f"figures/easy.{extension}").read_bytes().startswith(start)
    assert (undisturbed.results / "summary.txt").read_text(encoding="utf-8") in undisturbed.output
    assert "Figures: results/figures" in undisturbed.output


def test_every_netcdf_file_says_where_it_came_from(undisturbed):
    paths = list(undisturbed.results.rglob("*.nc"))
    assert len(paths) == 2 + 2 + 4 + 1
    for path in paths:
        attributes = xr.load_dataset(path).attrs
        assert attributes["format_version"] == 1
        assert json.loads(attributes["settings"])["dataset"]["tasks"] == 12
        assert "numpy" in json.loads(attributes["versions"])
        assert set(np.ravel(attributes["seed"])) <= {0, 1}


def test_a_study_publishes_its_table_and_figures(project):
    (project.folder / "links.csv").write_text("from;to\n0;1\n2;1\n")
    methods = {"colla": {"graph": "links.csv", **FIXED}, "pooled": {}}
    project.run(
        {
            "seeds": [3, 4],
            "datasets": {"planted": {"tasks": 11}},
            "transfer": {"net": {"dataset": "planted", "agents": 3, "methods": methods}},
            "figures": {"formats": ["pdf"], "width": 3.25, "font_size": 8, "dpi": 40},
            "sweeps": {
                "agents": {"study": "net", "over": {"transfer.net.methods.colla.rounds": [1, 100]}}
            },
        }
    )
    data, table = project.dataset("transfer/net.nc"), project.table("transfer/net.csv")
    assert list(table.method) == ["pooled", "colla"]
    assert set(table.metric) == {"rmse"}
    np.testing.assert_allclose(table.score, data.task_score.mean(["seed", "task"]))
    jumpstart = 100 * (1 - data.score / data.baseline_score.sel(baseline="stl"))
    np.testing.assert_allclose(table.jumpstart, jumpstart.mean("seed"))
    assert "ridge" in json.loads(data.tuned.sel({"method": "pooled", "seed": 3}).item())
    assert data.consensus_distance.isel(round=-1).max() < 1e-9
    for end in ("md", "tex", "pdf", "traffic.pdf", "consensus.pdf"):
        assert (project.results / f"transfer/net.{end}").stat().st_size
    assert not list(project.results.glob("*/*.png"))
    assert (project.results / "report.html").read_text(encoding="utf-8").count("<img") == 5
    assert "STL (learning alone)" in (project.results / "tables/net.tex").read_text()
    assert "Number of rounds in CoLLA" in (project.results / "tables/agents.md").read_text(
        encoding="utf-8"
    )
    sweep = project.dataset("sweeps/agents.nc")
    np.testing.assert_array_equal(sweep.score.sel(setting_1=100), data.score)


@pytest.mark.parametrize("rows", [[[-5000, 3000], [4000, -1000], [0, 1]], [[7.5]]])
def test_given_losses_may_have_any_scale_sign_and_shape(project, rows):
    pd.DataFrame(rows).add_prefix("g").to_csv(project.folder / "losses.csv", index=False)
    project.run({"seeds": [0], "scenarios": {"given": {"losses": "losses.csv", "switches": 1}}})
    data, summary = project.dataset("regret/given.nc"), project.table("summary.csv")
    assert "regret" not in data and "best_loss" not in data
    ftl = data.sel(algorithm="ftl", seed=0).isel(task=-1)
    assert (ftl.meta_regret, ftl.switching_regret) == ((4000, 8999) if len(rows) > 1 else (0, 0))
    assert summary.meta_regret.notna().all() and summary.meta_regret_low.isna().all()
    assert "one seed, and so no interval" in project.output
    assert "Warning" not in project.output


def test_sweeps_share_upstream_files_and_fit_growth(finished):
    sweeps = {
        "horizon": {
            "scenario": "easy",
            "over": {"datasets.sphere.tasks": [12, 24]},
            "growth": True,
        },
        "grid": {
            "scenario": "easy",
            "over": {
                "algorithms.ftl_dp.dropout": [0.5, 0.9],
                "scenarios.easy.centre_losses": [True],
            },
        },
    }
    computed = finished.run(edited(SMALL, sweeps={"grid": sweeps["grid"]}))
    assert computed == {"regret/easy-ftl_dp-seed0", "regret/easy-ftl_dp-seed1"}
    finished.run(edited(SMALL, sweeps=sweeps))
    values, base = finished.dataset("sweeps/horizon.nc"), finished.dataset("regret/easy.nc")
    np.testing.assert_array_equal(values.meta_regret[0], base.meta_regret.isel(task=-1))
    slopes = np.log2(values.meta_regret[1] / values.meta_regret[0]).mean("seed")
    np.testing.assert_allclose(
        finished.table("sweeps/horizon.growth.csv").exponent, slopes, atol=1e-9
    )
    assert len(finished.table("sweeps/grid.csv")) == 4


def test_snakemakes_own_report_is_built(finished):
    finished.call(finished.command("--report", "snakemake.html"))
    assert "easy.png" in (finished.folder / "snakemake.html").read_text(encoding="utf-8")


FORMAT_1 = ROOT / "tests" / "fixtures" / "format_1"


def test_results_of_format_1_open_whole():
    results = FORMAT_1 / "results"
    for path in results.rglob("*.nc"):
        data = xr.load_dataset(path)
        assert data.format_version == 1
        assert set(netcdf.read(path, *data.variables)) == set(data.variables)
    scenario = Result(results / "regret/easy.nc")
    summary = pd.read_csv(io.StringIO(summary_csv([scenario])))
    pd.testing.assert_frame_equal(summary, pd.read_csv(results / "summary.csv"), rtol=1e-8)


def test_a_config_and_folder_of_format_1_give_the_same_numbers_today(project):
    shutil.copytree(FORMAT_1, project.folder, dirs_exist_ok=True)
    project.run(None, "--config", "draws=1")  # Release 1 played each algorithm once.
    for name in ("regret/easy.nc", "transfer/study.nc", "sweeps/dropout.nc"):
        then = xr.load_dataset(FORMAT_1 / "results" / name)
        xr.testing.assert_allclose(project.dataset(name)[list(then)], then, atol=1e-6)
