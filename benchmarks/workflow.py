"""Whole runs on two cores, against bare Snakemake. Needs 9 GB in the temporary folder.

The survey is downloaded once, unless LIFELONG_DATA names a folder that has it.
Give the paths of other checkouts as arguments, and they take turns with this one.
"""

from timing import ROOT, python, seconds, show  # isort: skip

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

TURNS = 3
DEFAULT = (ROOT / "config.yaml").read_text()
SURVEY = (ROOT / "examples/survey.yaml").read_text()
SMALL_JOBS = f"""
seeds: {list(range(30))}
scenarios: {{gap: {{losses: {{kind: gap, tasks: 200, representations: 8}}}}}}
algorithms:
  {{ewa_ll: , ftl: , adahedge: , flipflop: , anytime_hedge: , boa: , fixed_share: , ml_poly: ,
   squint: }}
"""
ONE_RULE = 'rule only:\n    output: touch("done")\n'


def run(checkout: Path, folder: Path, config: str, *options: str) -> float:
    (folder / "config.yaml").write_text(config)
    os.environ["PYTHONPATH"] = str(checkout)
    words = ["-m", "snakemake", "--snakefile", checkout / "Snakefile", "--cores", "2", *options]
    return seconds(lambda: python(*words, cwd=folder))


def bare_snakemake() -> float:
    """The time that Snakemake takes to find nothing to do in a workflow of one rule."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Snakefile").write_text(ONE_RULE)
        Path(folder, "done").touch()
        return seconds(lambda: python("-m", "snakemake", "--cores", "2", cwd=Path(folder)))


def measure(checkout: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        times = {"305 small jobs": run(checkout, Path(folder), SMALL_JOBS)}
    with tempfile.TemporaryDirectory() as folder:
        edited = DEFAULT.replace("dropout: 0.5", "dropout: 0.2")
        times["the default run, cold"] = run(checkout, Path(folder), DEFAULT)
        times["again, after editing one algorithm"] = run(checkout, Path(folder), edited)
        times["again, with nothing to do"] = run(checkout, Path(folder), edited)
    with tempfile.TemporaryDirectory() as folder:
        times["examples/survey.yaml"] = run(checkout, Path(folder), SURVEY)
    return times


def compare(checkouts: list[Path]) -> None:
    """The checkouts take turns, so that a change in the machine's speed touches all alike."""
    for checkout in checkouts:  # This compiles the kernels, and is not timed.
        with tempfile.TemporaryDirectory() as folder:
            run(checkout, Path(folder), DEFAULT.replace("10000,", "100,"), "--config", "seeds=[0]")
    turns = [(bare_snakemake(), *map(measure, checkouts)) for _ in range(TURNS)]
    bare, *measured = zip(*turns, strict=True)
    for work in measured[0][0]:
        ours, *others = (median(times[work] for times in side) for side in measured)
        ratios = [f"{ours / median(bare):.1f}x bare Snakemake's {median(bare):.1f} s"]
        for checkout, theirs in zip(checkouts[1:], others, strict=True):
            ratios.append(f"{theirs / ours:.2f}x as fast as {checkout.name}'s {theirs:.1f} s")
        show(work, ours, "; ".join(ratios))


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
    compare([ROOT, *(Path(other).absolute() for other in sys.argv[1:])])
    os.environ["PYTHONPATH"] = str(ROOT)
    for tasks in (1000, 10_000):
        time, megabytes = with_peak_memory(tasks)
        show(f"one seed of {tasks:,} tasks", time, f"largest process {megabytes:.0f} MB")
