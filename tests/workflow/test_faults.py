"""Each fault is explained, and the next run ends as an undisturbed one."""

import os
import re
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from lifelong.pipeline.plan import make_plan
from tests.project import ROOT, SMALL, Project, edited

# With this on their path, the workers of the rule `losses` stop just before a finished write.
PAUSE = """\
import os, pathlib, sys, time

if "lifelong.pipeline.warm_process" in sys.orig_argv:
    rename = pathlib.Path.replace

    def replace(self, target):
        if target.parent.name == "losses" and not os.path.exists("go"):
            os.symlink(str(os.getpid()), "paused")
            while not os.path.exists("go"):
                time.sleep(0.05)
        return rename(self, target)

    pathlib.Path.replace = replace
"""


def processes_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(folder)]


@contextmanager
def paused_run(project):
    (hooks := project.folder / "hooks").mkdir()
    (hooks / "sitecustomize.py").write_text(PAUSE)
    with subprocess.Popen(
        project.command(cores=1),
        cwd=project.folder,
        env=project.environment | {"PYTHONPATH": f"{hooks}:{ROOT}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # Tests that run in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as snakemake:
        try:
            while not (project.folder / "paused").is_symlink():
                assert snakemake.poll() is None, snakemake.stdout.read()
                time.sleep(0.05)
            yield snakemake, int(str((project.folder / "paused").readlink()))
        finally:
            (project.folder / "go").touch()
            project.output = snakemake.communicate(timeout=300)[0]


def test_a_job_killed_in_mid_write(project, undisturbed):
    project.write(SMALL)
    with paused_run(project) as (snakemake, worker):
        os.kill(worker, signal.SIGKILL)
    assert snakemake.returncode
    assert "it was killed" in project.output and "Run again" in project.output
    project.run()
    project.assert_same_results(undisturbed)
    assert not list(project.results.rglob(".*partial"))


def test_snakemake_killed_in_mid_write(project, undisturbed):
    project.write(SMALL)
    with paused_run(project) as (snakemake, _):
        os.killpg(snakemake.pid, signal.SIGKILL)
    project.run()
    assert "An earlier run was interrupted" in project.output
    project.assert_same_results(undisturbed)


def test_ctrl_c_stops_the_jobs_and_says_so(project, undisturbed):
    project.write(SMALL)
    with paused_run(project) as (snakemake, _):
        os.killpg(snakemake.pid, signal.SIGINT)
        assert snakemake.wait(timeout=60)  # The paused job would never end by itself.
    assert project.output.splitlines()[-1].startswith("The run was interrupted")
    assert "Error" not in project.output and not processes_in(project.folder)
    project.run()
    project.assert_same_results(undisturbed)


def test_a_request_to_terminate_lets_the_running_job_finish(project):
    project.write(SMALL)
    with paused_run(project) as (snakemake, _):
        snakemake.terminate()
    assert snakemake.returncode and "Will exit" in project.output
    assert len(list(project.results.glob("cache/losses/*.nc"))) == 1
    assert not processes_in(project.folder)


def test_a_config_edited_during_a_run_and_a_second_run_at_once(project, undisturbed):
    project.write(SMALL)
    with paused_run(project):
        project.run(edited(SMALL, scenarios__easy__learner__step=0.3), fails=True)
        assert "Another run is using results" in project.output
    assert "edited during the run" in project.output
    project.assert_same_results(undisturbed)
    assert "losses/easy-seed0" in project.run()


def test_a_file_edited_during_a_run_poisons_no_cache(project):
    (project.folder / "losses.csv").write_text("a,b\n0,1\n")
    project.write({"seeds": [0], "scenarios": {"given": {"losses": "losses.csv"}}})
    with paused_run(project):
        (project.folder / "losses.csv").write_text("a,b\n0,2\n")
    assert "losses.csv changed during the run" in project.output
    assert not list(project.results.rglob("*.nc"))


def test_a_disk_that_fills(project):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    project.write(edited(SMALL, seeds=[0], datasets__sphere__samples=10_000))
    project.call(project.command(), fails=True, preexec_fn=limit_file_size)
    assert "Cannot write results/cache/tasks/" in project.output
    assert "The disk is full" in project.output
    assert not list(project.results.glob("cache/tasks/*"))
    project.run()
    (clean := Project(project.folder / "clean")).run(None, "--configfile", "../config.yaml")
    project.assert_same_results(clean)


def test_tasks_that_cannot_fit_are_refused_before_anything_is_written(project):
    huge = {"kind": "linear", "tasks": 1_000_000, "samples": 2_000_000, "dimension": 20}
    project.run(edited(SMALL, datasets__sphere=huge), fails=True)
    assert "The task files need 352.0 TB" in project.output
    assert not project.results.exists()


def test_a_guess_at_the_size_of_a_users_stream_refuses_nothing(project):
    project.write("def stream(rng):\n    yield [[1.0]], [1.0]\n", "mine.py")
    project.write(edited(SMALL, datasets__sphere={"kind": "mine.py:stream"}))
    plan = make_plan(project.folder / "config.yaml")
    assert {job.needs.disk_bytes for job in plan.of_rule("tasks")} == {0}


def test_a_run_needs_no_writable_home_or_installation(project):
    """A file stands where each cache folder would be made, which stops even the root user."""
    package = project.folder / "installed/lifelong"
    shutil.copytree(ROOT / "lifelong", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "workflow", package.with_name("workflow"))
    shutil.copy(ROOT / "Snakefile", package.parent)
    for blocked in (package / "within/__pycache__", project.folder / "home"):
        blocked.touch()
    project.environment |= {"HOME": str(project.folder / "home"), "PYTHONPATH": str(package.parent)}
    project.environment.pop("XDG_CACHE_HOME", None)
    project.write(edited(SMALL, seeds=[0]))
    project.lifelong("run", "--until", "losses")
    assert len(list(project.results.glob("cache/losses/*.nc"))) == 1


@pytest.mark.parametrize(
    ("pattern", "computed"),
    [
        ("cache/tasks/*seed0*", set()),
        (
            "cache/losses/*seed0*",
            {"losses/easy-seed0", "regret/easy-ftl-seed0", "regret/easy-ftl_dp-seed0"},
        ),
        ("cache/regret/easy-ftl-seed1*", {"regret/easy-ftl-seed1"}),
        ("regret/easy.nc", set()),
    ],
)
def test_a_truncated_file(finished, undisturbed, pattern, computed):
    (path,) = finished.results.glob(pattern)
    os.truncate(path, path.stat().st_size // 2)
    assert finished.run() == computed
    assert f"{path.name} is missing, truncated" in finished.output
    finished.assert_same_results(undisturbed)


def test_a_diverging_learner(finished, undisturbed):
    finished.run(edited(SMALL, scenarios__easy__learner={"step": 99, "radius": 1e99}), fails=True)
    assert "diverged" in finished.output.splitlines()[-1]
    assert "Traceback" not in finished.output
    assert not (finished.results / "summary.csv").exists()
    assert finished.run(SMALL) == set()
    finished.assert_same_results(undisturbed)


def test_a_bad_config_starts_no_job(project):
    project.run(edited(SMALL, algorithms__ftl_dp={"droput": 0.5}), fails=True)
    assert "algorithms.ftl_dp: unknown key 'droput'; did you mean 'dropout'?" in project.output
    assert "Traceback" not in project.output
    assert not project.results.exists()


@pytest.mark.parametrize("entry", [{"path": "losses.csv"}, {"path": "losses.csv", "colums": []}])
def test_the_cause_of_a_mistake_in_a_table_or_a_config_stands_alone(project, entry):
    (project.folder / "losses.csv").write_text("a,b\n0,1\n1,oops\n")
    project.write({"seeds": [0], "scenarios": {"given": {"losses": entry}}})
    (line,) = project.lifelong("run", fails=True).splitlines()
    assert "oops" in line or "colums" in line


def test_the_warm_process_has_no_thread_when_it_forks(project):
    code = (
        "import psutil; from lifelong.pipeline import worker; worker.set_environment();"
        "import pandas, pyarrow, scipy.linalg; print(psutil.Process().num_threads())"
    )
    assert project.call([project.python, "-c", code]).strip() == "1"


def test_paths_with_spaces_quotes_and_dollars_are_text(tmp_path):
    odd = """it's "a" $HOME `id` $(touch ran)"""
    project = Project(tmp_path / odd)
    project.results = project.folder / f"{odd} out"
    (project.folder / f"{odd}.csv").write_text("$a^$,\\b{\n0,1\n1,3\n")
    project.run(
        {"output": f"{odd} out", "seeds": [0], "scenarios": {"größe-1": {"losses": f"{odd}.csv"}}}
    )
    assert list(project.dataset("regret/größe-1.nc").representation) == ["$a^$", "\\b{"]
    assert not list(tmp_path.rglob("ran"))


def test_an_altered_or_swapped_cached_file_is_named_and_made_again(finished, undisturbed):
    flipped, source, replaced, _ = sorted(finished.results.glob("cache/regret/*.nc"))
    content = bytearray(flipped.read_bytes())
    content[content.index(finished.dataset(flipped).meta_regret.values.tobytes()) + 7] ^= 128
    flipped.write_bytes(content)
    shutil.copy(source, replaced)
    (finished.results / "regret/easy.nc").unlink()
    assert finished.run() == {"regret/easy-ftl-seed0", "regret/easy-ftl_dp-seed0"}
    assert flipped.name in finished.output and replaced.name in finished.output
    finished.assert_same_results(undisturbed)


def test_a_run_from_a_notebook_is_brief_and_leaves_no_process(project):
    project.environment |= {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    project.run(
        edited(
            SMALL, seeds=list(range(12)), scenarios={"gap": {"losses": {"kind": "gap", "tasks": 5}}}
        )
    )
    assert len(project.output.splitlines()) < 50
    assert re.search(r"100% .* (\d+) of \1 jobs", project.output)
    assert not processes_in(project.folder)


def test_workers_stop_when_snakemake_alone_is_killed(project):
    project.write(SMALL)
    with paused_run(project) as (snakemake, _):
        snakemake.kill()
        snakemake.stdout.read()  # This ends once no process holds Snakemake's output.
        for process in processes_in(project.folder):
            process.wait(timeout=60)
    assert not list(project.results.glob("cache/losses/*.nc"))
