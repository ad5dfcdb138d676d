"""What a table shows of its columns' roles. A role that it does not show is left to the user."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lifelong.tables.cells.times import is_named_as_time
from lifelong.tables.identifiers import are_whole, is_identifier
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import words

TASK_WORDS = re.compile(
    r"\b(task|group|id|subject|participant|person|user|customer|client|patient|site|school|shop"
    r"|store|branch|team|firm|company|hospital|clinic|country|state|district|city|series)s?\b"
)
TARGET_NAMES = re.compile(r"y|target|label|outcome|response")
OUTCOME_WORDS = re.compile(r"\b(sales|revenue|profit|demand|score|rating|yield|churn(ed)?)\b")
INPUT_NAMES = re.compile(r"(x|feature|input|predictor) ?\d*")

MANY_TASKS = 4  # a column with fewer values is more often a treatment, a sex or a class


class Guess(NamedTuple):
    """The column that the table supports for a role, if any, and all that could have it."""

    column: str | None
    candidates: list[str]


def guess_task(columns: Sequence[pd.Series]) -> Guess:
    """A column of repeated labels that has a task's name, or that alone has its rows together."""
    groups = [column for column in columns if _could_group(column)]
    many = [column for column in groups if column.nunique() >= MANY_TASKS] or groups
    named = [column for column in many if TASK_WORDS.search(words(column.name))]
    together = [column for column in many if _stands_together(column)]
    labelled = [column for column in many if kind_of(column) == "label"]
    # Of nested groups, such as pupils in classes in schools, the table does not say which is meant.
    rivals = [
        c for c in together if named and c is not named[0] and c.nunique() > named[0].nunique()
    ]
    if named:
        likely = named + rivals
    elif len(groups) > 1 and many[0].nunique() < MANY_TASKS:
        likely = []
    else:
        likely = together or (labelled if len(many) == 1 else [])
    return guess_among(likely, [*likely, *together, *labelled, *groups])


def guess_target(sheet: Sheet, columns: Sequence[pd.Series], task: pd.Series | None) -> Guess:
    """A column that varies within tasks and has an outcome's name, or is the only one left."""
    outcomes = [column for column in reversed(columns) if _could_be_target(sheet, column, task)]
    likely = (
        [column for column in outcomes if TARGET_NAMES.fullmatch(words(column.name))]
        or [column for column in outcomes if OUTCOME_WORDS.search(words(column.name))]
        or [column for column in outcomes if not INPUT_NAMES.fullmatch(words(column.name))]
    )
    return guess_among(likely, likely + outcomes)


def is_named_as_outcome(name: str) -> bool:
    return bool(TARGET_NAMES.fullmatch(words(name)) or OUTCOME_WORDS.search(words(name)))


def guess_among(likely: Sequence[pd.Series], candidates: Sequence[pd.Series]) -> Guess:
    names = list(dict.fromkeys(column.name for column in candidates))
    return Guess(likely[0].name if len(likely) == 1 else None, names)


def _could_group(column: pd.Series) -> bool:
    is_label = kind_of(column) == "label" or (
        kind_of(column) == "number" and are_whole(values_of(column.dropna()))
    )
    name = words(column.name)
    has_other_role = any(map(is_named_as_time, name.split())) or TARGET_NAMES.fullmatch(name)
    return is_label and not has_other_role and 1 < column.nunique() <= column.count() / 2


def _stands_together(column: pd.Series) -> bool:
    """Whether each label's rows follow one another."""
    return 1 + np.count_nonzero(np.diff(values_of(column.dropna()))) == column.nunique()


def _could_be_target(sheet: Sheet, column: pd.Series, task: pd.Series | None) -> bool:
    if is_named_as_time(column.name) or column.nunique() < 2 or column is task:
        return False
    if not (kind_of(column) == "number" or (kind_of(column) == "label" and column.nunique() == 2)):
        return False
    if is_identifier(sheet, column) and not TARGET_NAMES.fullmatch(words(column.name)):
        return False
    if task is None:
        return True
    within = pd.Series(values_of(column)).groupby(values_of(task))
    return bool((within.max() > within.min()).any())
