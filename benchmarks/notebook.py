"""`lifelong.compute` against `lifelong run` on two cores, for the comparisons of the docs.

python benchmarks/notebook.py [your-own-idea] [tutorial]
"""

from timing import ROOT, python  # isort: skip

import contextlib
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lifelong

COMMAND = ["-c", "from lifelong.cli import main; main()"]


def timed(work: Callable[[], Any]) -> tuple[float, float]:
    """The seconds on the clock, and the CPU seconds of this process and its children."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def prepare(page: str) -> None:
    """Write the page's config and files in the working folder."""
    if page == "tutorial":
        shutil.copy(ROOT / "examples/monthly_sales.csv", ".")
        python(*COMMAND, "init", "monthly_sales.csv")
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"^```\w+\n# (\w+\.\w+)\n(.*?)^```", text, re.M | re.S):
        Path(name).write_text(content)


def compare(page: str) -> None:
    prepare(page)
    times = {
        "first compute": timed(lambda: lifelong.compute("config.yaml")),  # It imports and compiles.
        "compute again": timed(lambda: lifelong.compute("config.yaml")),
        "lifelong run": timed(lambda: python(*COMMAND, "run", "--cores", "2")),
    }
    run_clock, run_cpu = times["lifelong run"]
    for work, (clock, cpu) in times.items():
        print(
            f"{page}, {work}: {clock:.1f} s ({clock / run_clock:.2f} of the run), "
            f"{cpu:.1f} CPU s ({cpu / run_cpu:.2f})"
        )


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package is compiled already.
    for page in sys.argv[1:] or ["your-own-idea", "tutorial"]:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            compare(page)
