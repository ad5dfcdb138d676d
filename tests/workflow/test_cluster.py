"""Runs on a real SLURM."""

import re
import sys

import pytest

from tests.project import ROOT, SMALL, Project, edited

pytestmark = pytest.mark.cluster

STUDY = {"dataset": "sphere", "methods": {"stl": {}, "pooled": {}}}
POLL = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]

# Jobs read the Snakefile anew. This wrapper spoils the config as soon as the first is submitted.
SPOILING_SBATCH = '#!/bin/sh\necho "seeds: [9]" > config.yaml\nexec /usr/bin/sbatch "$@"\n'

# Whichever job of a group runs third fails, each time that it is tried.
THIRD_FAILS = """\
import pathlib
import numpy as np

class Fragile:
    def __init__(self, n_representations, n_tasks, rng, name: str = ""):
        self.k, record = n_representations, pathlib.Path("started.txt")
        with record.open("a") as file:
            print(name, file=file)
        if list(dict.fromkeys(record.read_text().split()))[2:3] == [name]:
            raise RuntimeError("the third job fails")
    def weights(self):
        return np.ones(self.k) / self.k
    def update(self, losses):
        pass
"""


def run_on_slurm(project, **options):
    """Returns SLURM's record of each of its jobs."""
    slurm = ["unshare", "--net", ROOT / "tests/workflow/with_slurm.sh"]
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", project.snakefile]
    project.call([*slurm, *snakemake, "--profile", ROOT / "profiles/slurm", *POLL], **options)
    lines = (project.folder / "slurm_jobs.txt").read_text().splitlines()
    return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines]


def test_a_real_slurm_gives_the_results_of_a_local_run(tmp_path):
    config = edited(SMALL, transfer__study=STUDY)
    local, cluster = Project(tmp_path / "local"), Project(tmp_path / "cluster")
    local.run(config)

    cluster.write(config)
    (tmp_path / "sbatch").write_text(SPOILING_SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    cluster.environment["PATH"] = f"{tmp_path}:{cluster.environment['PATH']}"
    jobs = run_on_slurm(cluster)

    cluster.assert_same_results(local)
    assert "edited during the run" in cluster.output
    assert {job["JobState"] for job in jobs} == {"COMPLETED"}
    assert {job["ProcCnt"] for job in jobs} == {"1"}
    assert len(jobs) == 2 + 2 + 3  # tasks, losses, and a group each of regret, transfer and publish


def test_a_table_is_made_on_the_cluster_before_the_jobs_that_read_it(project):
    project.snakefile = project.folder / "Snakefile"
    project.snakefile.write_text(
        f'rule all:\n    input: "results/regret/given.nc"\n\ninclude: "{ROOT}/Snakefile"\n\n'
        'rule table:\n    output: "losses.csv"\n    shell: "(echo a,b; echo 3,4) > {output}"\n'
    )
    project.write({"seeds": [0], "scenarios": {"given": {"losses": "losses.csv"}}})
    run_on_slurm(project)
    assert project.dataset("regret/given.nc").loss.values.tolist() == [[[3, 4]]]


def test_a_group_asks_for_what_it_uses_and_a_failure_in_it_loses_nothing(project):
    (project.folder / "fragile.py").write_text(THIRD_FAILS)
    algorithms = {name: {"kind": "fragile.py:Fragile", "name": name} for name in "abcdefgh"}
    scenarios = {"gap": {"losses": {"kind": "gap", "tasks": 5}}}
    project.write({"seeds": [0], "draws": 1, "scenarios": scenarios, "algorithms": algorithms})
    _, group, retry = run_on_slurm(project, fails=True)

    assert (group["ProcCnt"], group["TimeLimit"]) == ("1", "8")  # Eight jobs of a minute, in turn.
    assert (group["JobState"], retry["JobState"]) == ("FAILED", "FAILED")
    started = (project.folder / "started.txt").read_text().split()
    failed = list(dict.fromkeys(started))[2]
    kept = [path.name.split("-")[1] for path in project.results.glob("cache/regret/*.nc")]
    last_try = started[started.index(failed) + 1 :]
    assert set(last_try) - {failed} <= set(kept) and failed not in kept
    (error,) = re.findall("Error in .*", project.output)
    assert f"gap-{failed}-seed0" in error and "the third job fails" in error
    assert "killed" not in project.output
