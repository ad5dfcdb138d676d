"""Write a scenario's combined forecasts, and the scores of every forecast."""

from pathlib import Path

import pandas as pd

from lifelong.atomic import write_text
from lifelong.forecasting.comparisons import Comparison
from lifelong.forecasting.files import forecast_columns
from lifelong.report.forecasts.tables import scores_table
from lifelong.report.result import Result
from lifelong.tables.writing import write_csv


def run(*, gathered: Path, rows: Path, scores: Path) -> None:
    scored = Comparison(Result(gathered))
    write_csv(rows, pd.DataFrame(forecast_columns(scored), copy=False))
    write_text(scores, scores_table(scored, for_file=True).csv())
