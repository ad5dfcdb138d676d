"""The exposure of counts, to which their mean is proportional."""

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.grouped.rough_fit import basis_of, sampled_rows, terms_of
from lifelong.tables.sheet import Sheet

NOT_POSITIVE = "is not a positive number, as an exposure must be"
PLAUSIBLE_POWERS = (0.25, 1.75)  # real counts are seldom exactly proportional to their exposure
STANDARD_ERRORS = 4  # by which a power must lie outside of those
FEWEST_ROWS = 30  # beyond the number of coefficients
STEPS = 12


def check_exposure_values(sheet: Sheet, column: pd.Series) -> Floats:
    exposure = column.to_numpy()
    sheet.refuse(~(exposure > 0), column.name, NOT_POSITIVE)
    return exposure


def refuse_disproportion(
    sheet: Sheet, column: pd.Series, counts: Floats, features: pd.DataFrame, task_of_row: Ints
) -> None:
    """Stop if the counts are plainly not proportional to the exposure, as to its logarithm."""
    power, error = power_of(column.to_numpy(), counts, features, task_of_row)
    if abs(power - np.clip(power, *PLAUSIBLE_POWERS)) > STANDARD_ERRORS * error:
        raise LifelongError(
            f"{sheet.source}: the counts are not proportional to the exposure {column.name!r}. "
            f"They go with its power of {power:.1f}, where an exposure has the power 1. If the "
            "column holds logarithms, give the exposure itself. Otherwise make it an ordinary "
            "feature by leaving out `exposure_column`, or keep it as both by listing it under "
            "`features` too."
        )


def power_of(
    exposure: Floats, counts: Floats, features: pd.DataFrame, task_of_row: Ints
) -> tuple[float, float]:
    """The power of the exposure that the counts follow, and its standard error.

    It is a coefficient of a Poisson regression. Its error allows for counts that scatter more than
    Poisson's do, and for rows of one task that err alike.
    """
    rows = sampled_rows(task_of_row)
    counts, tasks, logs = counts[rows], task_of_row[rows], np.log(exposure[rows])
    others = basis_of(np.column_stack([np.ones(len(rows)), terms_of(features.iloc[rows])]))
    logs = logs - others @ (others.T @ logs)
    if len(rows) < FEWEST_ROWS + others.shape[1] or logs.std() < 1e-6 or not counts.any():
        return 1.0, np.inf
    terms, means = np.column_stack([logs, others]), (counts + counts.mean()) / 2
    for _ in range(STEPS):
        inverse = np.linalg.pinv(terms.T @ (means[:, None] * terms), hermitian=True)
        weights = inverse @ terms.T @ (means * np.log(means) + counts - means)
        means = np.exp(np.clip(terms @ weights, -30, np.log(counts.max()) + 3))
    influence = terms @ inverse[0] * (counts - means)
    variance = max(np.sum(influence**2), np.sum(np.bincount(tasks, influence) ** 2))
    return float(weights[0]), float(np.sqrt(variance))
