"""Write a scenario's combined forecasts, and the scores of every forecast."""

from pathlib import Path

import pandas as pd

from lifelong.atomic import write_text
from lifelong.report.forecasts.series import Forecasts
from lifelong.report.forecasts.tables import forecast_columns, scores_table
from lifelong.report.result import Result
from lifelong.tables.writing import write_csv


def run(*, gathered: Path, rows: Path, scores: Path) -> None:
    forecasts = Forecasts(Result(gathered))
    write_csv(rows, pd.DataFrame(forecast_columns(forecasts)))
    write_text(scores, scores_table(forecasts).csv())
