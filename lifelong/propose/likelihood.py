"""What kind of target a table has: counts, perhaps with an exposure, or skewed amounts."""

import re
import shlex
from collections.abc import Sequence

import pandas as pd

from lifelong.propose.answers import Survey
from lifelong.tables.grouped.exposure import power_of
from lifelong.tables.identifiers import are_whole
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import quoted
from lifelong.tables.spelling import words

COUNT_WORDS = re.compile(
    r"\b(n|num|number|counts?|cases|deaths|claims|visits|events|orders|calls|clicks|accidents)\b"
)
MEASURE_WORDS = re.compile(
    r"\b(score|rating|grade|rank|age|price|cost|revenue|income|wage|salary|weight|height|time)s?\b"
)
MOST_TRIED = 20  # columns, as an exposure
NEAR_ONE = 0.25  # the most by which an exposure's power may miss 1, and its greatest error
LONGEST_SCALE = 10  # whole numbers from 1 up to this are more often ratings than counts
SKEW_OF_COUNTS, SKEW_OF_AMOUNTS = 0.3, 1.0


def choose_likelihood(
    survey: Survey, target: pd.Series, others: Sequence[pd.Series], task: pd.Series
) -> str | None:
    """`poisson` for counts. What else may suit is only mentioned, since the table cannot tell."""
    if "exposure_column" in survey.settings:
        return "poisson"
    if kind_of(target) != "number" or target.nunique() <= 2 or target.min() < 0:
        return None
    may_count = not survey.sheet.units.get(target.name) and are_whole(values_of(target.dropna()))
    known, name = target.dropna(), repr(target.name)
    if may_count and _are_counts(known):
        survey.remarks.append(f"Guessed that {name} holds counts; --likelihood names another kind.")
        if exposures := _likely_exposures(target, others, task):
            survey.remarks.append(
                f"The counts are about proportional to {quoted(exposures)}. If that is their "
                f"exposure, say so, as in `--exposure-column {shlex.quote(exposures[0])}`."
            )
        return "poisson"
    if target.min() > 0 and target.skew() > SKEW_OF_AMOUNTS:
        survey.remarks.append(f"{name} is positive and skewed, so try `--likelihood lognormal`.")
    elif may_count:
        survey.remarks.append(f"If {name} holds counts, give `--likelihood poisson`.")
    return None


def _are_counts(target: pd.Series) -> bool:
    """Whole numbers with a count's name, or else with a long tail and no sign of being a scale."""
    name = words(target.name)
    if MEASURE_WORDS.search(name):
        return False
    is_scale = target.between(1, LONGEST_SCALE).all()
    return bool(COUNT_WORDS.search(name)) or (target.skew() > SKEW_OF_COUNTS and not is_scale)


def _likely_exposures(counts: pd.Series, others: Sequence[pd.Series], task: pd.Series) -> list[str]:
    """The positive columns to which the counts are about proportional."""
    features = pd.DataFrame({column.name: column for column in others}, index=task.index)
    rows = (counts.notna() & task.notna()).to_numpy()
    features, tasks = features[rows], pd.factorize(task[rows])[0]
    positive = [
        n for n, c in features.items() if kind_of(c) == "number" and c.gt(0).fillna(False).all()
    ]
    found = []
    for name in positive[:MOST_TRIED]:
        rest = features.drop(columns=name)
        power, error = power_of(values_of(features[name]), values_of(counts[rows]), rest, tasks)
        if max(abs(power - 1), error) < NEAR_ONE:
            found.append(name)
    return found
