"""What kind of target a table has: counts, perhaps with an exposure, or skewed amounts."""

import re
import shlex
from collections.abc import Sequence

import pandas as pd

from lifelong.propose.answers import Survey
from lifelong.tables.identifiers import are_whole
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import quoted
from lifelong.tables.spelling import words

COUNT_WORDS = re.compile(
    r"\b(n|num|number|counts?|cases|deaths|claims|visits|events|orders|calls|clicks|accidents)\b"
)
MEASURE_WORDS = re.compile(
    r"\b(score|rating|grade|rank|age|price|cost|revenue|income|wage|salary|weight|height|time)s?\b"
)
EXPOSURE_WORDS = re.compile(
    r"\b(exposure|expected|pop|population|holders|policies|at risk|duration|effort|area"
    r"|hours|days|weeks|months|years)\b"
)
LONGEST_SCALE = 10  # whole numbers from 1 up to this are more often ratings than counts
SKEW_OF_COUNTS, SKEW_OF_AMOUNTS = 0.3, 1.0


def choose_likelihood(survey: Survey, target: pd.Series, others: Sequence[pd.Series]) -> str | None:
    """`poisson` for counts. What else may suit is only mentioned, since the table cannot tell."""
    if "exposure_column" in survey.settings:
        return "poisson"
    if kind_of(target) != "number" or target.nunique() <= 2 or target.min() < 0:
        return None
    target, name = target.dropna(), repr(target.name)
    if _are_counts(target):
        survey.remarks.append(f"Guessed that {name} holds counts; --likelihood names another kind.")
        if exposures := [column.name for column in others if _may_be_exposure(column)]:
            survey.remarks.append(
                f"If the counts are proportional to {quoted(exposures)}, name it as their "
                f"exposure, as in `--exposure-column {shlex.quote(exposures[0])}`."
            )
        return "poisson"
    if target.min() > 0 and target.skew() > SKEW_OF_AMOUNTS:
        survey.remarks.append(f"{name} is positive and skewed, so try `--likelihood lognormal`.")
    elif are_whole(target.to_numpy()):
        survey.remarks.append(f"If {name} holds counts, give `--likelihood poisson`.")
    return None


def _are_counts(target: pd.Series) -> bool:
    """Whole numbers with a count's name, or else with a long tail and no sign of being a scale."""
    name = words(target.name)
    if not are_whole(target.to_numpy()) or MEASURE_WORDS.search(name):
        return False
    is_scale = target.between(1, LONGEST_SCALE).all()
    return bool(COUNT_WORDS.search(name)) or (target.skew() > SKEW_OF_COUNTS and not is_scale)


def _may_be_exposure(column: pd.Series) -> bool:
    is_named = bool(EXPOSURE_WORDS.search(words(column.name)))
    return is_named and kind_of(column) == "number" and column.min() > 0
