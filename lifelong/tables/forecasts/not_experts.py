"""Columns of numbers that stand beside forecasts, and lie among them, but are none."""

import re

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.tables.identifiers import are_whole
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import words

OBSERVATION_NAMES = re.compile(r"y( true)?|target|obs|observed|observations?|actuals?|truth")
INTERVAL_NAMES = re.compile(
    r"(?i)(.*[-_ .])?((lo|hi|low|high)[-_ .]?\d\d[.\d]*|(lower|upper)[-_ .\d]*)"
)
ERROR_NAMES = re.compile(r"(.* )?(errors?|err|residuals?|resid|ape)")
STEP_NAMES = re.compile(r"h|(forecast )?horizon|steps?( ahead)?|lead( time)?|window")
FEWEST_FOR_EVIDENCE = 5  # different observations; fewer could be forecast exactly by luck
COMPARED_ROWS = 50


def only_forecasts(sheet: Sheet, columns: list[pd.Series], observed: Floats) -> list[pd.Series]:
    """The columns, less those that are something else. A note says what each of those is."""
    rows = np.flatnonzero(~np.isnan(observed))
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), COMPARED_ROWS)).astype(int)]
    sample = np.column_stack([column.to_numpy()[rows] for column in columns])
    kept = []
    for place, column in enumerate(columns):
        if what := _by_name(column) or _by_values(column, observed, sample, place, observed[rows]):
            sheet.notes.append(
                f"The column {column.name!r} {what}, and is left out. If it is a forecast, list "
                "the experts under `columns`."
            )
        else:
            kept.append(column)
    if not kept:
        raise LifelongError(" ".join([f"{sheet.source} has no expert's column.", *sheet.notes]))
    return kept


def _by_name(column: pd.Series) -> str:
    name = words(column.name)
    if INTERVAL_NAMES.fullmatch(column.name):
        return "is named as one end of an interval"
    if ERROR_NAMES.fullmatch(name):
        return "is named as an error"
    if OBSERVATION_NAMES.fullmatch(name) and name != "target":  # A sales target is a forecast.
        return "is named as an observation"
    if STEP_NAMES.fullmatch(name) and are_whole(column.dropna().to_numpy()):
        return "counts steps or windows"
    return ""


def _by_values(
    column: pd.Series, observed: Floats, sample: Floats, place: int, sampled: Floats
) -> str:
    """A column that is made from the observations would give them away."""
    known = ~np.isnan(sample[:, place])
    if len(np.unique(sampled[known])) < FEWEST_FOR_EVIDENCE:
        return ""
    if not (np.abs(column.to_numpy() - observed) > 1e-6 * np.abs(observed)).any():
        return "repeats the observations"
    sizes, errors = np.abs(sample[known, place, None]), np.abs(sample - sampled[:, None])[known]
    # Two forecasts could add up to the observation, but then an error would not be the smaller.
    matches = np.abs(sizes - errors).sum(axis=0) < 0.02 * sizes.sum()
    if (matches & (2 * sizes.sum() < np.abs(sample[known]).sum(axis=0))).any():
        return "is the error of another column"
    return ""
