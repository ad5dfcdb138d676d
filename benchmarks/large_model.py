"""The time and memory that a method needs, through the estimator, for a million rows.

python benchmarks/large_model.py [--rows N] [--features N] [--method KIND] [--counts]
"""

import argparse
import resource
import time

import numpy as np
import pandas as pd

from lifelong.model import TransferRegressor

ROWS_PER_TASK = 100


def main(n_rows: int, features: int, method: str, counts: bool) -> None:
    rng = np.random.default_rng(0)
    tasks = rng.integers(n_rows // ROWS_PER_TASK, size=n_rows)
    frame = pd.DataFrame(rng.standard_normal((n_rows, features)), copy=False)
    weights = 1 + 0.3 * rng.standard_normal((tasks.max() + 1, features))
    y = np.vecdot(frame.to_numpy(), weights[tasks]) + rng.standard_normal(n_rows)
    frame["task"] = tasks

    model = TransferRegressor("task", method)
    if counts:
        frame["weeks"] = rng.uniform(1, 4, n_rows)
        y = rng.poisson(frame.weeks * np.exp(y / y.std()))
        model.set_params(likelihood="poisson", exposure_column="weeks")
    for call, arguments in [(model.fit, [y]), (model.predict, []), (model.predict_interval, [])]:
        start = time.process_time()
        call(frame, *arguments)
        seconds, usage = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF)
        peak = f"peak memory so far {usage.ru_maxrss / 1000:,.0f} MB"
        print(f"{call.__name__}: {seconds:.1f} CPU s, {peak}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", dest="n_rows", type=int, default=1_000_000)
    parser.add_argument("--features", type=int, default=20)
    parser.add_argument("--method", default="mixed")
    parser.add_argument("--counts", action="store_true")
    main(**vars(parser.parse_args()))
