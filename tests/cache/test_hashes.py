"""Which edits change a job's hash. Each plan is made in a new process, as in a real run."""

import json
import shutil
import sys

import pytest

from lifelong.pipeline.plan import make_plan
from tests.project import ROOT, SMALL, edited

PRINT_HASHES = """
import json, pathlib
from lifelong.pipeline.plan import make_plan
jobs = make_plan(pathlib.Path("config.yaml")).jobs.values()
print(json.dumps({f"{job.rule}/{job.label}": job.hash for job in jobs if not job.stamp}))
"""

PLUG_IN = """\
import importlib, pathlib, sys
sys.path.insert(0, str(pathlib.Path(__file__).parent / "lib"))
import in_lib
importlib.import_module("by_name")

class Mine:
    def __init__(self, n_representations, n_tasks, rng, prior: str = ""):
        from on_path import deep
    def weights(self): ...
    def update(self, losses): ...
"""
READ_BY_PLUG_IN = ["lib/in_lib.py", "by_name.py", "site/on_path/deep.py", "prior.txt", "data/a.txt"]


def hashes(project):
    return json.loads(project.call([sys.executable, "-P", "-c", PRINT_HASHES]))


def changed(before, after):
    return {job for job in after if after[job] != before[job]}


def test_a_plug_ins_hash_covers_all_that_it_imports_and_reads(project):
    for name in ["mine.py", "unrelated.py", *READ_BY_PLUG_IN]:
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(PLUG_IN if name == "mine.py" else "a = 1\n")
    project.environment["PYTHONPATH"] = f"{ROOT}:{project.folder / 'site'}"
    mine = {"kind": "mine.py:Mine", "prior": "prior.txt", "depends_on": "data"}
    project.write(edited(SMALL, seeds=[0], algorithms__mine=mine))
    before = hashes(project)
    for name in ["unrelated.py", *READ_BY_PLUG_IN]:
        (project.folder / name).write_text("a = 2\n")
        expected = {"regret/easy-mine-seed0"} if name in READ_BY_PLUG_IN else set()
        after = hashes(project)
        assert changed(before, after) == expected, name
        before = after


def test_an_edit_of_lifelong_changes_the_jobs_that_import_it_unless_it_rewords(project, tmp_path):
    package = shutil.copytree(ROOT / "lifelong", tmp_path / "checkout/lifelong")
    project.environment["PYTHONPATH"] = str(package.parent)
    project.write(edited(SMALL, seeds=[0], algorithms=["ftl", "exp3", "tsallis_inf"]))
    before = hashes(project)

    def edit(name, old, new):
        text = (package / name).read_text()
        assert old in text
        (package / name).write_text(text.replace(old, new))

    edit("atomic.py", "The disk is full", "The disk has no room")
    edit("pipeline/worker.py", "changed during the run", "was edited during the run")
    edit("parameters.py", "must be {allowed}", "has to be {allowed}")
    assert hashes(project) == before
    with (package / "meta/bandit.py").open("a") as file:  # Only the bandits import this.
        file.write("NEW = 1\n")
    expected = {"regret/easy-exp3-seed0", "regret/easy-tsallis_inf-seed0"}
    assert changed(before, hashes(project)) == expected


def cached_hashes(project, config):
    project.write(config)
    jobs = make_plan(project.folder / "config.yaml").jobs.values()
    return {job.hash: job.rule for job in jobs if not job.stamp}


@pytest.mark.parametrize("change", [{"datasets__sphere__noise": 0.2}, {"seeds": [2, 3]}])
def test_a_jobs_hash_covers_those_of_its_inputs(project, change):
    before = cached_hashes(project, SMALL)
    after = cached_hashes(project, edited(SMALL, **change))
    assert set(after.values()) == {"tasks", "losses", "regret"}
    assert not before.keys() & after.keys()


def test_names_labels_and_letter_case_are_no_part_of_a_hash(project):
    def config(name, target):
        (project.folder / f"{name}.csv").write_text("t,x,y\na,1,2\nb,2,1\na,3,3\nb,1,5\n")
        table = {"kind": "table", "path": f"{name}.csv", "task_column": "t", "target": target}
        methods = {name: {"kind": "stl", "label": name}}
        return {
            "datasets": {name: table},
            "scenarios": {name: {"dataset": name, "label": name}},
            "algorithms": {name: {"kind": "ftl", "label": name}},
            "transfer": {name: {"dataset": name, "methods": methods}},
        }

    assert cached_hashes(project, config("a", "y")) == cached_hashes(project, config("b", "Y"))


@pytest.mark.parametrize(
    "change", [{"scenarios__easy__label": "E"}, {"algorithms__ftl__label": "F"}]
)
def test_a_label_changes_every_published_file_and_no_cached_one(project, change):
    plans = []
    for config in (SMALL, edited(SMALL, **change)):
        project.write(config)
        plans.append(make_plan(project.folder / "config.yaml").jobs)
    before, after = plans
    assert after.keys() - before.keys() == {key for key, job in after.items() if job.stamp}
