"""Exactly which cached files each edit computes."""

import json
import platform
import shutil

import numpy as np
import pytest
import xarray as xr

from tests.project import ROOT, SMALL, Project, edited

wherever = pytest.mark.parametrize("finished", ["in place", "copied bare"], indirect=True)

RESPELT = """\
figures: {weights: false, losses: false, dpi: 40}  # a comment
algorithms: {ftl_dp: , ftl: {kind: ftl}}
scenarios: {easy: {learner: {radius: 1.0, step: 1e-1}, dataset: sphere}}
datasets: {sphere: {dimension: 3, samples: 30, tasks: 12.0, kind: linear}}
seeds: [1, 0]
"""

OWN = """\
import numpy as np
from helper import LEAD

class Mine:
    def __init__(self, n_representations, n_tasks, rng):
        self.k = n_representations
    def weights(self):
        return np.eye(self.k)[LEAD]
    def update(self, losses):
        pass
"""


def files(*stems, seeds=(0, 1)):
    return {f"{stem}-seed{seed}" for stem in stems for seed in seeds}


BELOW_TASKS = ("losses/easy", "regret/easy-ftl", "regret/easy-ftl_dp")


@wherever
def test_an_edit_without_meaning_runs_nothing(finished):
    for config in (None, RESPELT):
        assert finished.run(config) == set()
        assert "Nothing to be done" in finished.output
        assert "Scenario: easy" in finished.output


@wherever
def test_a_parameter_reruns_its_algorithm_and_changing_it_back_nothing(finished, undisturbed):
    changed = edited(SMALL, algorithms__ftl_dp__dropout=0.1)
    assert finished.run(changed) == files("regret/easy-ftl_dp")
    assert not finished.table("summary.csv").equals(undisturbed.table("summary.csv"))
    assert finished.run(SMALL) == set()
    finished.assert_same_results(undisturbed)


@wherever
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"seeds": [0, 1, 7]}, files("tasks/sphere", *BELOW_TASKS, seeds=[7])),
        ({"algorithms__adahedge": {}}, files("regret/easy-adahedge")),
        ({"scenarios__easy__learner__step": 0.2}, files(*BELOW_TASKS)),
    ],
    ids=["seed", "algorithm", "step"],
)
def test_an_edit_computes_only_what_it_affects(finished, change, expected):
    assert finished.run(edited(SMALL, **change)) == expected


def test_a_figure_option_redraws_figures_only(finished):
    paths = [
        finished.results / name for name in ("figures/easy.png", "regret/easy.nc", "summary.csv")
    ]
    before = [path.stat().st_mtime_ns for path in paths]
    assert finished.run(edited(SMALL, figures__dpi=50)) == set()
    assert [p.stat().st_mtime_ns == t for p, t in zip(paths, before, strict=True)] == [
        False,
        True,
        True,
    ]


def test_a_figure_that_is_asked_for_by_name_is_not_stale(finished):
    changed = edited(SMALL, algorithms__ftl_dp__dropout=0.1)
    assert finished.run(changed, "--", "results/figures/easy.png") == files("regret/easy-ftl_dp")
    assert not (finished.results / "summary.csv").exists()


def test_a_dry_run_changes_no_result(finished, undisturbed):
    assert finished.run(edited(SMALL, seeds=[5]), "--dry-run") == set()
    finished.assert_same_results(undisturbed)


def test_a_dry_run_names_a_damaged_file_and_leaves_it(finished):
    (path,) = finished.results.glob("cache/regret/easy-ftl-seed0*")
    path.write_text("damaged")
    finished.run(None, "--dry-run")
    assert f"{path.name} is missing, truncated" in finished.output
    assert path.read_text() == "damaged"


def test_a_built_in_algorithms_source_reruns_that_algorithm(finished, tmp_path):
    root = tmp_path / "checkout"
    for name in ("lifelong", "workflow", "profiles"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy(ROOT / "Snakefile", root)
    finished.snakefile, finished.environment["PYTHONPATH"] = root / "Snakefile", str(root)
    source = root / "lifelong/meta/ftl.py"
    source.write_text(source.read_text().replace("Share the weight", "Split it") + "# a comment\n")
    assert finished.run() == set()
    source.write_text(source.read_text().replace("self._totals", "-self._totals"))
    assert finished.run() == files("regret/easy-ftl")


def test_a_users_file_and_what_it_imports_rerun_its_jobs(finished):
    (finished.folder / "mine.py").write_text(OWN)
    for lead in (0, 2):
        (finished.folder / "helper.py").write_text(f"LEAD = {lead}\n")
        computed = finished.run(edited(SMALL, algorithms__mine={"kind": "mine.py:Mine"}))
        assert computed == files("regret/easy-mine")
        assert (finished.dataset("regret/easy.nc").choice.sel(algorithm="mine") == lead).all()
        for name in ("config.yaml", "mine.py", "helper.py"):
            copy = finished.results / "provenance" / name
            assert copy.read_bytes() == (finished.folder / name).read_bytes()


def test_a_table_edited_in_place_reruns_all_that_depends_on_it(finished):
    table = {"kind": "table", "path": "t.csv", "task_column": "t", "target": "y"}
    study = {"dataset": "own", "methods": {"stl": {"ridge": 1}}}
    config = edited(SMALL, seeds=[0], datasets__own=table, transfer__own=study)
    for last, expected in [(5, True), (5, False), (6, True)]:
        (finished.folder / "t.csv").write_text(f"t,x,y\na,1,2\nb,2,1\na,3,3\nb,1,{last}\n")
        affected = files("tasks/own", "transfer/own-stl", seeds=[0])
        assert finished.run(config) == (affected if expected else set())


@wherever
def test_what_is_removed_leaves_the_results_and_a_users_files_stay(finished):
    mine = [finished.results / name for name in ("figures/mine.png", "cache/regret/mine.txt")]
    for path in mine:
        path.write_text("mine")
    other = {"losses": {"kind": "gap", "tasks": 5}}
    assert finished.run(edited(SMALL, seeds=[1], algorithms__ftl=None)) == set()
    data = finished.dataset("regret/easy.nc")
    assert (list(data.seed), list(data.algorithm)) == ([1], ["ftl_dp"])
    finished.run(edited(SMALL, scenarios={"other": other}))
    assert set(finished.table("summary.csv").scenario) == {"other"}
    assert not list(finished.results.glob("*/easy.*"))
    assert all(path.exists() for path in mine)


def test_results_do_not_depend_on_cores_threads_or_company(project, undisturbed, tmp_path):
    project.run(SMALL, cores=1)
    project.assert_same_results(undisturbed)
    alone = Project(tmp_path / "alone")
    alone.run(edited(SMALL, seeds=[1], algorithms__ftl=None), "--set-threads", "losses=3", cores=3)
    among_others = undisturbed.dataset("regret/easy.nc").sel(seed=[1], algorithm=["ftl_dp"])
    xr.testing.assert_equal(alone.dataset("regret/easy.nc"), among_others)


def test_prune_shows_first_and_deletes_only_unused_cache(finished):
    (mine := finished.results / "cache/regret/mine.nc").write_text("mine")
    finished.run(edited(SMALL, algorithms__ftl=None))
    assert "cache/regret/easy-ftl-seed0" in finished.lifelong("prune", input="\n")
    assert len(list(finished.results.glob("cache/regret/easy-*"))) == 4
    assert "ftl_dp" not in finished.lifelong("prune", "--yes")
    assert len(list(finished.results.glob("cache/regret/easy-*"))) == 2
    assert mine.exists()
    assert finished.run() == set()


def test_keeping_no_tasks_causes_no_needless_reruns(project, undisturbed):
    config = edited(SMALL, keep_tasks=False)
    project.run(config)
    project.assert_same_results(undisturbed)
    for log in project.results.glob("logs/sphere-*.log"):
        log.unlink()
    assert project.run(edited(config, algorithms__adahedge={})) == files("regret/easy-adahedge")
    assert not list(project.results.glob("logs/sphere-*.log"))  # No tasks were drawn.
    second = edited(
        config, scenarios__worst={"dataset": "sphere", "representations": "alternating"}
    )
    assert project.run(second) == files("losses/worst", "regret/worst-ftl", "regret/worst-ftl_dp")
    assert not list(project.results.glob("cache/tasks/*"))
    assert project.run(edited(second, keep_tasks=True)) == set()


def test_a_renamed_scenario_computes_nothing_and_is_not_pruned(finished):
    assert finished.run(edited(SMALL, scenarios={"new": SMALL["scenarios"]["easy"]})) == set()
    assert set(finished.table("summary.csv").scenario) == {"new"}
    assert "cache/regret" not in finished.lifelong("prune", "--dry-run")


def test_results_record_every_version_that_computed_them(finished):
    (metadata := finished.folder / "site/numpy-99.0.dist-info").mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: numpy\nVersion: 99.0\n")
    finished.environment["PYTHONPATH"] = f"{metadata.parent}:{ROOT}"
    finished.run(edited(SMALL, algorithms__adahedge={}))
    both = f"{np.__version__}, 99.0"
    versions = json.loads(finished.dataset("regret/easy.nc").versions)
    assert (versions["numpy"], versions["python"]) == (both, platform.python_version())
    assert f"different versions of numpy ({both})" in finished.output
    assert both in (finished.results / "report.html").read_text(encoding="utf-8")
