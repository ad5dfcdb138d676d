"""Targets so far from all others that they may be mistyped, unless a feature explains them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import Likelihood
from lifelong.tables.grouped.rough_fit import group_means, sampled_rows, terms_of
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet

GAP = 10
FEATURE_GAP = 3  # a feature this many times as far out as in any other row singles a row out
CHANCE = 0.01  # that some feature sets mistyped rows apart by luck
MOST_GROUPS = 100  # of wild rows, that one feature is tried on


class WildTargetsError(LifelongError):
    """Nothing explains some targets, and the user has not said whether to keep them."""


@dataclass(frozen=True, kw_only=True)
class Observed:
    """The rows of a sheet, with all that may explain their targets."""

    sheet: Sheet
    features: pd.DataFrame
    targets: Floats
    task_of_row: Ints
    task_names: list[str]
    exposure: Floats | None
    family: Likelihood

    @property
    def response(self) -> Floats:
        """The targets on the scale on which the effects of features add up."""
        if not self.family.takes_exposure:
            return self.family.response(self.targets)
        return np.log((self.targets + 0.5) / (1 if self.exposure is None else self.exposure))

    def rows_to_leave_out(
        self, keep_wild_targets: bool | None, unexpected: Callable[[], Bools] | None = None
    ) -> Bools:
        """The wild rows, if the user wants them left out. With no wish either way, ask.

        `unexpected` finds the rows that are wild by the standard of a model's earlier rows.
        """
        if keep_wild_targets or self.family.has_classes:
            return np.zeros(len(self.targets), dtype=bool)
        wild = self._unexplained(self.targets, self.exposure)
        if unexpected:
            wild |= unexpected()
        if self.family.takes_logs:  # Among logarithms, a tiny target is wild too.
            wild |= self._unexplained(np.log(self.targets), None)
        if not wild.any():
            return wild
        numbers, tasks = self.sheet.cells.index, self.task_of_row
        rows = listed(
            f"row {numbers[row]} ({self.targets[row]:.12g}, in {self.task_names[tasks[row]]!r})"
            for row in np.flatnonzero(wild)
        )
        found = f"{wild.sum():,} target(s) lie far from all others, and no feature explains them"
        if keep_wild_targets is None:
            raise WildTargetsError(
                f"{self.sheet.source}: {found}: {rows}. If they are mistyped, mend them, or set "
                "`keep_wild_targets` to false to leave those rows out. If they are real, as large "
                "claims can be, set it to true."
            )
        self.sheet.notes.append(f"{found}: {rows}. They are left out, as `keep_wild_targets` asks.")
        return wild

    def _unexplained(self, targets: Floats, exposure: Floats | None) -> Bools:
        wild = wild_rows(targets, self.task_of_row, exposure)
        if not wild.any():
            return wild
        rates = targets if exposure is None else targets / exposure
        centred = rates - np.median(rates)
        excess = centred - _middle(centred, self.task_of_row)
        explained = _predicted(self.features, rates, excess, self.task_of_row, wild)
        for _, column in self.features.items():
            for peers in _groups_set_apart(column, wild, CHANCE / self.features.shape[1]):
                # A mistyped target among real events is as far from them as they are from the rest.
                explained |= peers & (np.abs(excess) <= GAP * np.median(np.abs(excess[peers])))
        return wild & ~explained


def wild_rows(targets: Floats, task_of_row: Ints, exposure: Floats | None = None) -> Bools:
    """The few rows that lie `GAP` times as far from their task's median as any other row does.

    A long tail has no such gap. Nor is a row wild whose whole task is large or noisy.

    >>> wild_rows(np.append(np.arange(20.0), 999), np.arange(21) % 3).nonzero()[0]
    array([20])
    """
    exposure = np.ones_like(targets) if exposure is None else exposure / np.median(exposure)
    rates = targets / exposure
    from_overall = rates - np.median(rates)
    # A small exposure makes a large rate, and a large one a large count. Neither is wild.
    weights = np.minimum(exposure, 1)
    if _has_no_gap(from_overall, weights, task_of_row):
        return np.zeros(len(targets), dtype=bool)
    level = _middle(from_overall, task_of_row)
    distances = np.abs(from_overall - level) * weights
    count = int(np.count_nonzero(distances))
    most = min(max(3, count // 100), count // 10)
    ranked = -np.sort(np.partition(-distances, most)[: most + 1])
    gaps = np.flatnonzero(ranked[:most] > GAP * ranked[1 : most + 1])
    if not len(gaps):
        return np.zeros(len(targets), dtype=bool)
    usual = np.maximum(GAP * _middle(distances, task_of_row), np.abs(level))
    return (distances >= ranked[gaps[-1]]) & (distances > usual)


def _has_no_gap(values: Floats, weights: Floats, task_of_row: Ints) -> bool:
    """A quick proof that needs no sorting, since a median is within one deviation of the mean."""
    sizes = np.bincount(task_of_row)
    shares = (sizes > 1) / np.maximum(sizes, 1)  # a lone row is measured from 0
    from_mean = np.abs(values - (np.bincount(task_of_row, values) * shares)[task_of_row])
    deviation = np.sqrt(np.bincount(task_of_row, from_mean**2) * shares)[task_of_row]
    farthest = np.max((from_mean + deviation) * weights)
    nearly_as_far = GAP * (from_mean - deviation) * weights > farthest
    return bool(nearly_as_far.sum() > max(3, len(values) // 100))


def _groups_set_apart(column: pd.Series, wild: Bools, chance: float) -> list[Bools]:
    """Groups of wild rows that share a value of the feature, or lie at one end of its range.

    They must be at least half of all such rows. A date explains nothing, since a model cannot tell
    from it when the next such day will come.
    """
    values = values_of(column)
    if kind_of(column) == "date" or np.isnan(values[~wild]).all():
        return []
    known = pd.Series(wild).groupby(values).agg(["sum", "size"])
    ways: dict[np.ufunc, pd.DataFrame] = {np.equal: known}
    if kind_of(column) != "label":
        ways |= {np.less_equal: known.cumsum(), np.greater_equal: known[::-1].cumsum()}
    groups = []
    for compare, counts in ways.items():
        # Mistyped rows fall anywhere, so this bounds the chance that so many would fall here.
        expected = counts["size"] * wild.mean()
        surprise = counts["sum"] * np.log(np.maximum(counts["sum"], 1) / (np.e * expected))
        is_apart = (2 * counts["sum"] >= counts["size"]) & (counts["sum"] > 1)
        found = counts.index[is_apart & (surprise > -np.log(chance))]
        groups += [wild & compare(values, value) for value in found[-MOST_GROUPS:]]
    if kind_of(column) == "label":
        has_rare_labels = (known["size"][known["sum"] == 0] == 1).any()
        alone = known.index[(known["sum"] == known["size"]) & (not has_rare_labels)]
        return groups + [values == label for label in alone[:MOST_GROUPS]]
    distances = np.abs(values - np.nanmedian(values))
    is_far_out = distances > FEATURE_GAP * np.nanmax(distances[~wild])
    return [*groups, is_far_out] if is_far_out.any() else groups


def _predicted(
    features: pd.DataFrame, rates: Floats, excess: Floats, task_of_row: Ints, wild: Bools
) -> Bools:
    """The wild rows that a fit to the others, in plain units or in logarithms, nearly foresees."""
    others = np.setdiff1d(sampled_rows(task_of_row), np.flatnonzero(wild))
    rows = np.append(others, np.flatnonzero(wild))
    terms, tasks = terms_of(features.iloc[rows]), pd.factorize(task_of_row[rows])[0]
    known, new = slice(len(others)), slice(len(others), None)

    def forecast(response: Floats) -> Floats:
        both = np.column_stack([terms[known], response])
        means = group_means(both, tasks[known])
        centred = both - means[tasks[known]]
        weights = np.linalg.lstsq(centred[:, :-1], centred[:, -1], rcond=1e-8)[0]
        levels = np.vstack([means, both.mean(axis=0)])[np.minimum(tasks[new], len(means))]
        return levels[:, -1] + (terms[new] - levels[:, :-1]) @ weights

    forecasts = [forecast(rates[others])]
    if rates[others].min() >= 0 and rates[others].any():
        offset = rates[others][rates[others] > 0].min() / 2 if rates[others].min() == 0 else 0
        forecasts.append(np.exp(np.minimum(forecast(np.log(rates[others] + offset)), 300)) - offset)
    shares = 1 - (rates[wild] - np.array(forecasts)) / np.where(excess == 0, np.inf, excess)[wild]
    explained = np.zeros_like(wild)
    explained[wild] = ((shares > 2 / GAP) & (shares < GAP)).any(axis=0)
    return explained


def _middle(values: Floats, task_of_row: Ints) -> Floats:
    """For each row its task's median, as near to 0 as a median can be. A lone row gets 0."""
    by_value, sizes = np.argsort(values), np.bincount(task_of_row)
    tasks = task_of_row.astype(np.min_scalar_type(len(sizes)))  # short integers sort far faster
    order = by_value[np.argsort(tasks[by_value], kind="stable")]
    first = np.cumsum(sizes) - sizes
    low, high = (values[order.take(first + n // 2, mode="clip")] for n in (sizes - 1, sizes))
    return (np.clip(0, low, high) * (sizes > 1))[task_of_row]
