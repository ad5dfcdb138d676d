"""Telling a table of labelled rows, whose target holds many classes, and the config for it."""

import math
import re

import pandas as pd

from lifelong.propose import roles
from lifelong.propose.answers import Survey
from lifelong.tables.grouped.target import read_target_column
from lifelong.tables.identifiers import are_whole, is_identifier
from lifelong.tables.kinds import kind_of, values_of
from lifelong.tables.spelling import words

CLASS_NAMES = re.compile(r"label|class|category|intent|topic|species")
SENTENCE_WORDS = 3  # on average, for a column to be offered as the text
USUAL_TASKS = 5

STUDY = """\
# {rows:,} rows of {classes:,} classes. Check `target` and `features` before you run.
{notes}
output: results
seeds: [0, 1, 2] # each seed is another split, and another order of the classes

datasets:
  data:
    kind: table
{settings}

# Which method learns new classes without forgetting the old?
transfer:
  data:
    dataset: data
    train_fraction: 0.8 # of each class's rows; the rest are the test
{representation}\
    methods:
      fine_tune: {{}} # goes on training with each task, and forgets
      replay: {{}} # the same, with a few rows kept of each class
      class_means: {{}} # the nearest class mean
      class_sums: {{}} # ridge regression on random features
    model: class_sums # fitted again on all rows, and saved for `lifelong predict`
"""
REPRESENTATION = """\
    representation: {kind: hashed_text, dimension: 2048}
    # A pretrained encoder is far more accurate, and needs lifelong's `text` extra:
    # representation: {kind: encoder, model: sentence-transformers/all-MiniLM-L6-v2}
"""


def holds_sentences(column: pd.Series) -> bool:
    if kind_of(column) != "label":
        return False
    lengths = [len(label.split()) for label in column.cat.categories[:100]]
    return sum(lengths) >= SENTENCE_WORDS * len(lengths) > 0


def settle_classes(survey: Survey, columns: list[pd.Series], likelihood: str | None) -> bool:
    """Whether the target holds many classes. If so, it and any text are put in the settings."""
    settings, is_said = survey.settings, likelihood == "multinomial"
    if likelihood and not is_said:
        return False
    texts = [c for c in columns if holds_sentences(c) and not _could_hold_classes(c)]
    others = [c for c in columns if all(c is not text for text in texts)]
    has_text = bool(texts) or "text_column" in settings
    if "target" in settings:
        target = read_target_column(survey.sheet, settings["target"])
        if not (is_said or _shows_classes(survey, target, others, has_text)):
            return False
    else:
        candidates = [column for column in others if _could_hold_classes(column)]
        named = [c for c in candidates if CLASS_NAMES.fullmatch(words(c.name))]
        likely = named or (candidates if has_text or is_said else [])
        if not is_said:
            likely = [c for c in likely if _is_the_target(survey, c, others, has_text)]
        if not (likely or is_said):
            return False
        survey.settle("target", roles.guess_among(likely, likely + candidates), "holds the classes")
    if texts and "text_column" not in settings:
        survey.settle("text_column", roles.guess_among(texts, texts), "holds the texts")
    survey.ask()
    return True


def classes_per_task(target: pd.Series) -> int:
    return max(2, math.ceil(target.nunique() / USUAL_TASKS))


def _could_hold_classes(column: pd.Series) -> bool:
    is_whole = kind_of(column) == "number" and are_whole(values_of(column.dropna()))
    return (is_whole or kind_of(column) == "label") and 1 < column.nunique() <= column.count() / 2


def _shows_classes(
    survey: Survey, target: pd.Series, others: list[pd.Series], has_text: bool
) -> bool:
    """Over two words do. Two words or whole numbers do if no other column could be the task."""
    if kind_of(target) == "label" and target.nunique() > 2:
        return True
    if "task_column" in survey.settings or not _could_hold_classes(target):
        return False
    guess = roles.guess_task([column for column in others if column.name != target.name])
    if has_text:
        return not guess.candidates
    return (
        target.nunique() > 2
        and not guess.column
        and bool(CLASS_NAMES.fullmatch(words(target.name)))
    )


def _is_the_target(
    survey: Survey, column: pd.Series, others: list[pd.Series], has_text: bool
) -> bool:
    """A column of classes may instead be the task or a feature, if another could be predicted."""
    rivals = [c for c in others if c is not column and not is_identifier(survey.sheet, c)]
    if any(roles.is_named_as_outcome(rival.name) for rival in rivals):
        return False
    if words(column.name) != "label" and any(kind_of(rival) == "number" for rival in rivals):
        return False
    return _shows_classes(survey, column, others, has_text)
