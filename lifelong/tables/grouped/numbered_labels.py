"""Whether whole numbers that recur are labels or a quantity, by which predicts held-out rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lifelong.arrays import Floats, Ints
from lifelong.tables.grouped.rough_fit import (
    MOST_TERMS,
    basis_of,
    group_means,
    sampled_rows,
    terms_of,
)
from lifelong.tables.identifiers import are_years, recurs_as_codes
from lifelong.tables.kinds import values_of

LEAST_GAIN = 0.05  # the share of the held-out squared error that labels must save
STANDARD_ERRORS = 2.0  # by which that saving must exceed zero
FEWEST_IN_ORDER = 5  # values; the effects of fewer labels are often in order by chance
AGREEMENT = 0.91  # of the ranks of values and effects; five values must all be in order
MOST_WITHOUT_CURVE = 12  # values; beyond this, labels must also beat a smooth curve
CURVE_DEGREE = 5


def numbered_labels(
    features: pd.DataFrame, names: Sequence[str], response: Floats, task_of_row: Ints
) -> list[str]:
    """Those of these columns that predict the response clearly better as labels than as a slope.

    Years are never labels, since the years to come would all be new.
    """
    rows = sampled_rows(task_of_row)
    features, response = features.iloc[rows], response[rows]
    tasks = pd.factorize(task_of_row[rows])[0]
    undecided = [n for n in names if recurs_as_codes(features[n]) and not are_years(features[n])]
    found: list[str] = []
    # One column's labels can hide those of another, until they are fitted.
    while undecided:
        terms = terms_of(features.astype(dict.fromkeys(found, "category")))
        within = _Fit(response, terms, tasks)
        better = [n for n in undecided[:MOST_TERMS] if _are_labels(features[n], within, response)]
        found += better
        undecided = [name for name in undecided if better and name not in better]
    return [name for name in names if name in found]


class _Fit:
    """Least squares with an intercept for each task, and each row's error when it is left out."""

    def __init__(self, response: Floats, terms: Floats, tasks: Ints) -> None:
        self.tasks = tasks
        self.basis = basis_of(self._centred(terms))
        self.residuals = self._unexplained(response)
        self.leverage = 1 / np.bincount(tasks)[tasks] + np.sum(self.basis**2, axis=1)

    def errors_with(self, terms: Floats) -> Floats:
        """Those errors, squared, with further terms."""
        basis = basis_of(self._unexplained(terms))
        residuals = self.residuals - basis @ (basis.T @ self.residuals)
        return _left_out(residuals, self.leverage + np.sum(basis**2, axis=1))

    def _centred(self, values: Floats) -> Floats:
        return values - group_means(values, self.tasks)[self.tasks]

    def _unexplained(self, values: Floats) -> Floats:
        values = self._centred(values)
        return values - self.basis @ (self.basis.T @ values)


def _are_labels(column: pd.Series, fit: _Fit, response: Floats) -> bool:
    values = values_of(column)
    values = np.where(np.isnan(values), np.nanmax(values) + 1, values)
    of_tasks = group_means(values, fit.tasks)
    if np.allclose(values, of_tasks[fit.tasks], rtol=1e-12):  # so only whole tasks can judge it
        values, response = of_tasks.round(), group_means(response, fit.tasks)
        fit = _Fit(response, np.empty((len(values), 0)), np.zeros(len(values), dtype=int))
    distinct, places = np.unique(values, return_inverse=True)
    if len(distinct) < 3:
        return False
    slope = (values - values.mean()) / values.std()
    degree = _degree_of_curve(response, fit.tasks, places)
    curve = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(distinct))[places], degree)
    if fit.residuals.var() <= 1e-12 * response.var():
        return False
    as_quantity = fit.errors_with(np.column_stack([slope, curve]))
    fewest_rows = max(3 * len(distinct), len(values) // 2)
    if _is_clearly_less(fit.errors_with(np.eye(len(distinct))[places]), as_quantity, fewest_rows):
        return True
    # Class 1 of one school may have nothing to do with class 1 of another.
    as_labels, as_slopes = _errors_within_tasks(fit.residuals, slope, places, fit.tasks)
    return all(
        _is_clearly_less(as_labels, rival, fewest_rows) for rival in (as_slopes, as_quantity)
    )


def _errors_within_tasks(
    residuals: Floats, slope: Floats, places: Ints, tasks: Ints
) -> tuple[Floats, Floats]:
    """The squared errors of left-out rows, if each task has labels or a slope of its own."""
    cells = pd.factorize(tasks * (places.max() + 1) + places)[0]
    from_cell = residuals - group_means(residuals, cells)[cells]
    slope = slope - group_means(slope, tasks)[tasks]
    weights = slope / np.maximum(np.bincount(tasks, slope**2), 1e-9)[tasks]
    from_line = residuals - slope * np.bincount(tasks, weights * residuals)[tasks]
    return (
        _left_out(from_cell, 1 / np.bincount(cells)[cells]),
        _left_out(from_line, 1 / np.bincount(tasks)[tasks] + weights * slope),
    )


def _left_out(residuals: Floats, leverage: Floats) -> Floats:
    """The squared errors of least squares without each row. A row that fits itself has NaN."""
    return (residuals / np.where(leverage < 1 - 1e-6, 1 - leverage, np.nan)) ** 2


def _is_clearly_less(errors: Floats, rival: Floats, fewest_rows: int) -> bool:
    known = ~np.isnan(errors + rival)
    if known.sum() < fewest_rows:
        return False
    gains = (rival - errors)[known]
    chance = STANDARD_ERRORS * gains.std() / np.sqrt(len(gains))
    return bool(gains.mean() > max(LEAST_GAIN * rival[known].mean(), chance))


def _degree_of_curve(response: Floats, tasks: Ints, places: Ints) -> int:
    """Many values, or effects that follow their order, suggest a quantity whose effect bends.

    As labels it would lose its order and any new value, so labels must then beat a curve too.
    """
    effects = pd.Series(group_means(response - group_means(response, tasks)[tasks], places))
    if len(effects) > MOST_WITHOUT_CURVE:
        return CURVE_DEGREE
    agreement = np.corrcoef(effects.rank(method="first"), effects.index)[0, 1]
    return 2 if len(effects) >= FEWEST_IN_ORDER and abs(agreement) > AGREEMENT else 0
