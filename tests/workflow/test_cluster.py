import sys

import pytest

from tests.project import ROOT, SMALL, Project, edited

STUDY = {"dataset": "sphere", "methods": {"stl": {}, "pooled": {}}}
POLL = ["--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"]

# Jobs read the Snakefile anew. This wrapper spoils the config as soon as the first is submitted.
SBATCH = '#!/bin/sh\necho "seeds: [9]" > config.yaml\nexec /usr/bin/sbatch "$@"\n'


@pytest.mark.cluster
def test_a_real_slurm_gives_the_results_of_a_local_run(tmp_path):
    config = edited(SMALL, transfer__study=STUDY)
    local, cluster = Project(tmp_path / "local"), Project(tmp_path / "cluster")
    local.run(config)

    cluster.write(config)
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    cluster.environment["PATH"] = f"{tmp_path}:{cluster.environment['PATH']}"
    slurm = ["unshare", "--net", ROOT / "tests/workflow/with_slurm.sh"]
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    cluster.call([*slurm, *snakemake, "--profile", ROOT / "profiles/slurm", *POLL])

    cluster.assert_same_results(local)
    assert "edited during the run" in cluster.output
    jobs = (cluster.folder / "slurm_jobs.txt").read_text().splitlines()
    assert all("JobState=COMPLETED" in job for job in jobs)
    assert len(jobs) == 2 + 2 + 3  # tasks, losses, and a group each of regret, transfer and publish
