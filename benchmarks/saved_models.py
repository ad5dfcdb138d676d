"""The time to load a saved model, beside the time to fit it, and the size of its file.

python benchmarks/saved_models.py [--rows N] [--methods KIND ...] [--folder PATH]

With a folder, its models and their predictions are kept. A later run, as under another version of
scikit-learn, then only loads them, and says how far their predictions have moved.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from lifelong.model import TransferRegressor, load

ROWS_PER_TASK = 50


def main(n_rows: int, methods: list[str], folder: Path) -> None:
    rng = np.random.default_rng(0)
    x, tasks = rng.standard_normal((n_rows, 5)), np.arange(n_rows) // ROWS_PER_TASK
    y = np.sin(tasks) + x[:, 0] * x[:, 1] + x[:, 2] + rng.standard_normal(n_rows)
    frame = pd.DataFrame(x).assign(task=tasks)
    for method in methods:
        path, expected = folder / f"{method}.nc", folder / f"{method}.npy"
        if not path.exists():
            start = time.process_time()
            model = TransferRegressor("task", method).fit(frame, y)
            fitted = time.process_time()
            model.save(path)
            print(
                f"{method}: fit {fitted - start:.2f} CPU s, save {time.process_time() - fitted:.2f}"
            )
            np.save(expected, model.predict_interval(frame))
        start = time.process_time()
        model = load(path)
        seconds = time.process_time() - start
        moved = np.abs(model.predict_interval(frame) - np.load(expected)).max()
        size = path.stat().st_size / 1000
        print(f"{method}: load {seconds:.2f} CPU s, {size:,.0f} kB, intervals moved by {moved:.1g}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", dest="n_rows", type=int, default=5000)
    parser.add_argument("--methods", nargs="+", default=["stl", "mixed", "trees", "blend"])
    with tempfile.TemporaryDirectory() as temporary:
        parser.add_argument("--folder", type=Path, default=Path(temporary))
        main(**vars(parser.parse_args()))
