"""Which columns of numbers in a table of forecasts are experts.

Each column is judged on its first rows alone, so that rows which are added later cannot change a
past forecast. One that fails is tried again on later rows, and may take part from then on.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError
from lifelong.tables.experts import without_slips
from lifelong.tables.forecasts.bounds import interval_ends, parent_of, quantile_levels
from lifelong.tables.forecasts.series import agree, groups_of
from lifelong.tables.forecasts.tracking import OFF_SCALE, Trial
from lifelong.tables.forecasts.unnamed_leads import is_named_as_lead
from lifelong.tables.identifiers import are_whole
from lifelong.tables.sheet import Sheet, quoted
from lifelong.tables.spelling import words

OBSERVATION_NAMES = re.compile(r"y( true)?|target|obs|observed|observations?|actuals?|truth")
ERROR_NAMES = re.compile(r"(.* )?(errors?|err|residuals?|resid|ape)")
FIRST_TIMES, FIRST_OBSERVATIONS = 5, 20  # the least in a first trial; zeros are not counted
FEWEST_OBSERVED = 3  # rows; a newer column is set against the other experts
MOST_ROWS, MOST_RIVALS = 1000, 100  # in one trial


@dataclass
class Candidates:
    """Columns of numbers, and what they are judged by. `order` puts the rows in time order."""

    sheet: Sheet
    columns: Sequence[pd.Series]
    observed: Floats
    series: Ints
    times: Floats
    cutoffs: Floats | None
    order: Ints
    _values: dict[str, Floats] = field(init=False)
    _first_rows: dict[str, Ints] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self._values = {column.name: column.to_numpy() for column in self.columns}

    def experts(self, quantile: float) -> list[pd.Series]:
        """The columns that forecast the observations, or that `quantile` of them.

        A note says what each of the others is.
        """
        left_out = {name: what for name in self._values if (what := _leak_by_name(name))}
        self._values = {n: values for n, values in self._values.items() if n not in left_out}
        failed, reference = self._first_trials()
        tracking = [name for name in self._values if name not in failed]
        left_out |= self._parts_of_others(tracking, reference, quantile)
        later = {name: self._rows_after_it_tracks(name) for name in failed}
        for name in tracking:
            if name not in left_out and (parent := self._copied_column(name)):
                failed[name] = f"repeats {parent!r}"
                later[name] = self._rows_after_it_parts(name, parent)
        left_out |= {name: failed[name] for name in failed if later[name] is None}
        experts = without_slips(self.sheet, [c for c in self.columns if c.name not in left_out])
        experts = [c.where(later[c.name]) if c.name in later else c for c in experts]
        for what in dict.fromkeys(left_out.values()):
            names = [name for name in left_out if left_out[name] == what]
            self.sheet.notes.append(f"Left out, since it {what}: {quoted(names)}.")
        if left_out:
            self.sheet.notes.append("To use such a column, list the experts under `columns`.")
        if not experts:
            raise LifelongError(
                " ".join([f"{self.sheet.source} has no expert's column.", *self.sheet.notes])
            )
        return experts

    def _first_trials(self) -> tuple[dict[str, str], Floats]:
        """Why each column that fails does so, and the values that the columns were set against.

        A team that has just joined has no observed rows, so the others' median stands in.
        """
        is_observed, failed = ~np.isnan(self.observed), {}
        counts = {name: (is_observed & ~np.isnan(v)).sum() for name, v in self._values.items()}
        new = [name for name in counts if counts[name] < FEWEST_OBSERVED]
        for name in counts:
            if name not in new and (why := self._first_trial(name, self.observed)):
                failed[name] = why
        reference = self.observed.copy()
        if new and (others := [name for name in counts if name not in new and name not in failed]):
            forecasts = pd.DataFrame({name: self._values[name][~is_observed] for name in others})
            reference[~is_observed] = forecasts.median(axis="columns")
        failed |= {name: why for name in new if (why := self._first_trial(name, reference))}
        return failed, reference

    def _first_trial(self, name: str, reference: Floats) -> str | None:
        rows = self._sample(next(self._stretches(name, reference), self.order[:0]))
        self._first_rows[name] = rows
        if not len(rows):
            return None
        trial = self._trial(name, rows, reference)
        if self._counts_steps(name, rows) and not trial.is_related():
            return "counts steps or windows"
        return self._why_no_forecast(name, trial)

    def _counts_steps(self, name: str, rows: Ints) -> bool:
        """Among small counts these would pass for forecasts, but the lead alone decides them."""
        values = self._values[name][rows]
        if not are_whole(values):
            return False
        if self.cutoffs is None or not is_named_as_lead(name):
            return words(name) == "window"
        return agree(groups_of(self.times[rows] - self.cutoffs[rows]), values)

    def _why_no_forecast(self, name: str, trial: Trial) -> str | None:
        # A model's other outputs, such as its scale, grow with its forecast, and may be near it.
        is_part = parent_of(name, self._values) is not None
        return trial.why_no_forecast(OFF_SCALE / 2 if is_part else OFF_SCALE)

    def _rows_after_it_tracks(self, name: str) -> Bools | None:
        """The rows that were forecast after the column had shown that it is a forecast, if any."""
        for rows in list(self._stretches(name, self.observed))[1:]:
            trial = self._trial(name, self._sample(rows), self.observed)
            is_forecast = not self._why_no_forecast(name, trial) and trial.is_related()
            if is_forecast and trial.is_a_match_for_its_rivals():
                end = self.times[rows[-1]]
                is_later = self.times > end if self.cutoffs is None else self.cutoffs >= end
                if not (is_later & ~np.isnan(self._values[name])).any():
                    return None
                self.sheet.notes.append(
                    f"The column {name!r} does not track the first observations, so it "
                    f"takes part only after the time of row {self.sheet.cells.index[rows[-1]]}."
                )
                return is_later
        return None

    def _copied_column(self, name: str) -> str | None:
        """The column that this one is named after and begins by repeating, as a median may."""
        parent, rows = parent_of(name, self._values), self._first_rows[name]
        if parent and np.array_equal(self._values[name][rows], self._values[parent][rows]):
            return parent
        return None

    def _rows_after_it_parts(self, name: str, parent: str) -> Bools | None:
        """A planner's adjusted forecast may be a copy at first, and differ later on."""
        differs = (self._values[name] != self._values[parent]) & ~np.isnan(self._values[name])
        if not differs.any():
            return None
        self.sheet.notes.append(f"The column {name!r} takes part once it differs from {parent!r}.")
        made = self.times if self.cutoffs is None else self.cutoffs
        return np.asarray(made >= made[differs].min())

    def _parts_of_others(
        self, names: list[str], reference: Floats, quantile: float
    ) -> dict[str, str]:
        """What each column is that only belongs to other forecasts, as a bound or a total does."""

        def sides(name: str, other: str | None) -> Floats:
            rows = self._first_rows[name]
            gaps = self._values[name][rows]
            gaps = gaps - (reference if other is None else self._values[other])[rows]
            return np.sign(gaps[~np.isnan(gaps)])

        levels = quantile_levels(names, sides)
        found = interval_ends([name for name in names if name not in levels], sides)
        # If all forecast the same quantile, that is what the table is for.
        if len(levels) + len(found) < len(names) or len(set(levels.values())) > 1:
            others = [name for name in levels if levels[name] not in (0.5, quantile)]
            found |= dict.fromkeys(others, "is one quantile of a forecast")
        rest = [name for name in names if name not in found]
        for name in (rest[0], rest[-1]) if len(rest) > 2 else ():
            rows = self._first_rows[name]
            total = np.nansum([self._values[other][rows] for other in rest if other != name], 0)
            if len(np.unique(total)) > 2 and np.allclose(self._values[name][rows], total, 1e-3):
                found[name] = "sums up the other columns"
        return found

    def _stretches(self, name: str, reference: Floats) -> Iterator[Ints]:
        """A column's first rows, and then each full stretch of as many rows as came before it."""
        rows = self.order[~np.isnan(self._values[name] + reference)[self.order]]
        start, last = 0, self._last_of_first_rows(rows, reference)
        while 0 <= last < len(rows):
            end = bisect_right(rows, self.times[rows[last]], key=self.times.__getitem__)
            yield rows[start:end]
            start, last = end, 2 * end - 1

    def _last_of_first_rows(self, rows: Ints, reference: Floats, count: int = MOST_ROWS) -> int:
        """The place at which the `rows` suffice for a trial. It is sought in the first `count`."""
        head = rows[:count]
        is_new_time = np.diff(self.times[head], prepend=-np.inf) > 0
        is_new = is_new_time | (np.diff(self.series[head], prepend=0) != 0)
        last = max(
            np.searchsorted(np.cumsum(is_new & (reference[head] != 0)), FIRST_OBSERVATIONS),
            np.searchsorted(np.cumsum(is_new_time), FIRST_TIMES),
        )
        if last == len(head) < len(rows):
            return self._last_of_first_rows(rows, reference, 10 * count)
        return min(int(last), len(rows) - 1)

    def _sample(self, rows: Ints) -> Ints:
        """Some whole series, if the rows are many."""
        return rows[np.argsort(self.series[rows], kind="stable")[:MOST_ROWS]]

    def _trial(self, name: str, rows: Ints, reference: Floats) -> Trial:
        rivals = [values[rows] for values in list(self._values.values())[:MOST_RIVALS]]
        return Trial(
            values=self._values[name][rows],
            observed=reference[rows],
            rivals=np.column_stack(rivals),
            series=pd.factorize(self.series[rows])[0],
            times=self.times[rows],
        )


def _leak_by_name(name: str) -> str | None:
    """A column made from the observations tracks them only too well, and gives them away."""
    if ERROR_NAMES.fullmatch(words(name)):
        return "is named as an error"
    if OBSERVATION_NAMES.fullmatch(words(name)) and words(name) != "target":
        return "is named as an observation"  # but a sales target is a forecast
    return None
