"""What the benchmarks share. Import it first: it limits the libraries' threads before they load."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")})

ROOT = Path(__file__).parents[1]


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The quickest of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*words: object, cwd: Path | None = None) -> str:
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def show(work: str, time: float, ratio: str = "") -> None:
    print(f"{work:<58}{time:>9.3f} s   {ratio}", flush=True)
