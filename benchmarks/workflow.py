"""Whole runs on two cores, against version 1.1. Needs git, and 9 GB in the temporary folder."""

from timing import ROOT, python, seconds, show  # isort: skip

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

EARLIER = "e5d8ab2"  # version 1.1
TURNS = 5
DEFAULT = (ROOT / "config.yaml").read_text()
SMALL_JOBS = f"""
seeds: {list(range(30))}
scenarios: {{gap: {{losses: {{kind: gap, tasks: 200, representations: 8}}}}}}
algorithms:
  {{ewa_ll: , ftl: , adahedge: , flipflop: , anytime_hedge: , boa: , fixed_share: , ml_poly: ,
   squint: }}
"""


def run(checkout: Path, folder: Path, config: str, *options: str) -> float:
    (folder / "config.yaml").write_text(config)
    os.environ["PYTHONPATH"] = str(checkout)
    words = ["-m", "snakemake", "--snakefile", checkout / "Snakefile", "--cores", "2", *options]
    return seconds(lambda: python(*words, cwd=folder))


def measure(checkout: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        times = {"305 small jobs": run(checkout, Path(folder), SMALL_JOBS)}
    with tempfile.TemporaryDirectory() as folder:
        edited = DEFAULT.replace("dropout: 0.5", "dropout: 0.2")
        times["the default run, cold"] = run(checkout, Path(folder), DEFAULT)
        times["again, after editing one algorithm"] = run(checkout, Path(folder), edited)
        times["again, with nothing to do"] = run(checkout, Path(folder), edited)
    return times


def compare(earlier: Path) -> None:
    """The versions take turns, so that a change in the machine's speed touches both alike."""
    for checkout in (earlier, ROOT):  # This compiles the kernels, and is not timed.
        with tempfile.TemporaryDirectory() as folder:
            run(checkout, Path(folder), DEFAULT.replace("10000,", "100,"), "--config", "seeds=[0]")
    turns = [(measure(earlier), measure(ROOT)) for _ in range(TURNS)]
    for work in turns[0][0]:
        before, now = (median(times[work] for times in side) for side in zip(*turns, strict=True))
        show(work, now, f"{before / now:.2f}x as fast as version 1.1's {before:.1f} s")


def with_peak_memory(tasks: int) -> tuple[float, float]:
    """The seconds of one seed of the default run, and the megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(DEFAULT.replace("tasks: 1000,", f"tasks: {tasks},"))
        words = ["-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "2", "--config", "seeds=[0]"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        snakemake, outcome = subprocess.Popen([sys.executable, *words], cwd=folder, **quiet), []
        time = seconds(lambda: outcome.extend(os.wait4(snakemake.pid, 0)))
    _, status, usage = outcome
    assert status == 0
    return time, usage.ru_maxrss * 1024 / 1e6


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled already.
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", EARLIER], cwd=ROOT)
        subprocess.run(["tar", "--extract"], input=archive, cwd=release, check=True)
        compare(Path(release))
    for tasks in (1000, 10_000):
        time, megabytes = with_peak_memory(tasks)
        show(f"one seed of {tasks:,} tasks", time, f"largest process {megabytes:.0f} MB")
