"""How combining the forecasts of five experts grows with the rows, up to a million."""

from timing import python, seconds, show  # isort: skip

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.forecasting.best_mix import best_convex_weights
from lifelong.forecasting.combining import combine_table
from lifelong.forecasting.schedule import Schedule
from lifelong.meta import MLPoly
from lifelong.meta.forecast_loss import ForecastLoss

EXPERTS = 5
COMMAND = "from lifelong.cli import main; main()"
CONFIG = """
scenarios: {load: {forecasts: {path: load.csv, target: observed, time_column: hour}}}
algorithms: [ml_poly]
"""


def table(rows: int) -> tuple[Floats, Floats]:
    """Forecasts and observations. Each expert has its own bias and noise."""
    rng = np.random.default_rng(0)
    observed = 100 + 10 * np.sin(np.arange(rows) / 20) + rng.standard_normal(rows)
    errors = rng.normal(np.linspace(-2, 3, EXPERTS), np.linspace(1, 3, EXPERTS), (rows, EXPERTS))
    return observed[:, None] + errors, observed


def combining(forecasts: Floats, observed: Floats) -> float:
    def combine() -> None:
        schedule = Schedule.of(np.zeros(len(observed), int), np.arange(len(observed), dtype=float))
        combine_table(MLPoly, forecasts, observed, schedule, ForecastLoss())

    return seconds(combine, repeats=2)


def best_mix(forecasts: Floats, observed: Floats, loss: ForecastLoss) -> float:
    return seconds(partial(best_convex_weights, forecasts, observed, loss), repeats=2)


def whole_run(forecasts: Floats, observed: Floats) -> float:
    frame = pd.DataFrame(forecasts).add_prefix("expert_").assign(observed=observed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame.round(3).to_csv(folder / "load.csv", index_label="hour")
        (folder / "config.yaml").write_text(CONFIG)
        return seconds(partial(python, "-c", COMMAND, "run", cwd=folder))


def growth(work: str, measure: Callable[[Floats, Floats], float]) -> None:
    short, long = (measure(*table(rows)) for rows in (100_000, 1_000_000))
    show(f"{work}, a million rows", long, f"{long / short:.1f}x that of 100,000")


if __name__ == "__main__":
    growth("ML-Poly", combining)
    growth("best convex mix, square loss", partial(best_mix, loss=ForecastLoss()))
    growth("best convex mix, pinball loss", partial(best_mix, loss=ForecastLoss("pinball", 0.9)))
    growth("lifelong run, with files and figures", whole_run)
