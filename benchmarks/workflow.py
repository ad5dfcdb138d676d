"""Whole runs on two cores, and single jobs. Needs 18 GB in the temporary folder."""

from timing import ROOT, python, seconds, show  # isort: skip

import os
import sys
import tempfile
from pathlib import Path

XARRAY = "import xarray; xarray.Dataset({'a': ('t', [1.0] * 1000)}).to_netcdf('a.nc')"


def run(folder: Path, config: str, *options: str) -> float:
    (folder / "config.yaml").write_text(config)
    words = ["-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2", *options]
    return seconds(lambda: python(*words, cwd=folder))


def default_run(folder: Path) -> None:
    config = (ROOT / "config.yaml").read_text()
    cold = run(folder, config)
    show("cold default run", cold)
    edited = config.replace("dropout: 0.5", "dropout: 0.3")
    for name in ("after editing one algorithm", "with nothing to do"):
        time = run(folder, edited)
        show(f"rerun {name}", time, f"{time / cold:.1%} of the cold run")

    job = next(folder.glob("results/logs/easy-ewa_ll-seed0-*.json"))
    ours = seconds(lambda: python("-m", "lifelong.pipeline.worker", job, cwd=folder), 10)
    rival = seconds(lambda: python("-c", XARRAY, cwd=folder), 10)
    show("one regret job", ours, f"{ours / rival:.2f} of a process that writes with xarray")
    rival = seconds(lambda: python(ROOT / "benchmarks" / "script.py"))
    show("one-off NumPy script", rival, f"{rival / cold:.1f}x the cold run")


def peak_megabytes(job: Path) -> float:
    words = [sys.executable, "-m", "lifelong.pipeline.worker", str(job)]
    quiet = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
    process = os.posix_spawn(sys.executable, words, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(process, 0)
    assert status == 0
    return usage.ru_maxrss * 1024 / 1e6


def one_seed(folder: Path, tasks: int) -> float:
    """The two scenarios alone. Each job is then run again by itself, to measure its memory."""
    config = (ROOT / "config.yaml").read_text().partition("\ntransfer:")[0]
    time = run(folder, config.replace("tasks: 1000,", f"tasks: {tasks},"), "--config", "seeds=[0]")
    os.chdir(folder)
    peak = max(map(peak_megabytes, folder.glob("results/logs/*-*.json")))
    os.chdir(ROOT)
    show(f"one seed of {tasks:,} tasks", time, f"largest job {peak:.0f} MB")
    return time


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        default_run(Path(folder))
    times = []
    for tasks in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            times.append(one_seed(Path(folder), tasks))
    show("ten times the tasks", times[1], f"{times[1] / times[0]:.1f}x the time")
