"""Write the scores of every forecast in each series, and at each horizon."""

from pathlib import Path

import pandas as pd

from lifelong.forecasting.files import horizon_columns, series_columns
from lifelong.forecasting.scores import Scores
from lifelong.report.result import Result
from lifelong.tables.writing import write_csv


def run(*, gathered: Path, series: Path, horizons: Path) -> None:
    forecasts = Scores(Result(gathered))
    write_csv(series, pd.DataFrame(series_columns(forecasts)))
    write_csv(horizons, pd.DataFrame(horizon_columns(forecasts)))
