"""Loading a million rows as tasks, against `pandas.read_csv` on the same file.

Each figure is the least CPU time of several tries, and both sides are timed in this one process.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tabulate import tabulate

from lifelong.datasets.table import Table

COMMAS = {"sep": ";", "decimal": ","}


def make_rows(count: int) -> pd.DataFrame:
    """1,000 shops, five numbers, a label and a target."""
    rng = np.random.default_rng(0)
    numbers = {f"x{k}": rng.standard_normal(count).round(4) for k in range(5)}
    return pd.DataFrame(
        {
            "shop": np.char.add("shop ", rng.integers(1000, size=count).astype(str)),
            **numbers,
            "day": rng.choice(["weekday", "weekend"], count),
            "revenue": rng.normal(200, 30, count).round(2),
        }
    )


def cases(rows: pd.DataFrame) -> dict[str, tuple[pd.DataFrame, dict, dict]]:
    """Each case's rows, how pandas writes and reads them, and the table's settings."""
    rng = np.random.default_rng(1)
    gaps = rows.assign(**{x: rows[x].mask(rng.random(len(rows)) < 0.05) for x in ("x0", "x1")})
    days = pd.date_range("2020-01-01", periods=1500).strftime("%d/%m/%Y")
    dated = rows.assign(date=rng.choice(days, len(rows)))
    narrow = rows[["x0", "revenue"]].assign(shop=rng.integers(100_000, size=len(rows)))
    wide = pd.DataFrame(
        rng.standard_normal((len(rows), 9)).round(4), columns=[*"abcdefgh", "revenue"]
    )
    wide = wide.assign(
        shop=rng.integers(1000, size=len(rows)), kind=rng.choice([*"uvw"], len(rows))
    )
    wide = wide.reset_index()
    return {
        "plain": (rows, {}, {}),
        "decimal commas": (rows, COMMAS, {}),
        "twelve columns, with a row number": (wide, {}, {}),
        "the same with decimal commas": (wide, COMMAS, {}),
        "gaps, filled": (gaps, {}, {"bad_rows": "fill"}),
        "gaps, dropped": (gaps, {}, {"bad_rows": "drop"}),
        "decimal commas and gaps": (gaps, COMMAS, {"bad_rows": "fill"}),
        "a text identifier in each row": (rows.assign(order="o" + rows.index.astype(str)), {}, {}),
        "three columns, 100,000 tasks": (narrow, {}, {}),
        "dates as trend and season": (dated, {}, {"time_column": "date"}),
    }


def load(table: Table) -> None:
    """Read and check the file, encode it, and put every row in its task."""
    stream = table.load(seed=0)
    stream.read(0, len(stream.sizes))


def cpu_seconds(work: Callable[[], object], tries: int) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(tries))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--tries", type=int, default=5)
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, (rows, dialect, settings) in cases(make_rows(options.rows)).items():
            rows.to_csv(path, index=False, **dialect)
            table = Table(path=path, task_column="shop", target="revenue", **settings)
            theirs = cpu_seconds(partial(pd.read_csv, path, **dialect), options.tries)
            ours = cpu_seconds(partial(load, table), options.tries)
            results.append([name, theirs, ours, ours / theirs])
    print(tabulate(results, ["case", "read_csv (s)", "lifelong (s)", "ratio"], floatfmt=".2f"))
