"""The column to predict, which holds numbers or classes."""

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import named
from lifelong.tables.cells.amounts import read_amounts
from lifelong.tables.cells.labels import read_categories, read_labels, with_zeros_settled
from lifelong.tables.cells.missing import missing_among_numbers
from lifelong.tables.columns import refuse_amounts
from lifelong.tables.kinds import kind_of, labels_of
from lifelong.tables.limits import MAX_CLASSES
from lifelong.tables.sheet import Sheet
from lifelong.tables.spelling import folded


def read_target_column(sheet: Sheet, name: str, categorical: bool = False) -> pd.Series:
    """Labels, if most cells are words or there is one word and one number; or else numbers."""
    if categorical:
        return read_categories(sheet, name)
    numbers = read_amounts(sheet, name)
    gaps = np.isnan(numbers)
    if gaps.any():
        words = sheet.text_where(name, gaps)
        words = words[~missing_among_numbers(sheet, words)]
        spellings, values = words.nunique(), len(pd.unique(numbers[~gaps]))
        is_mostly_words = len(words) > (~gaps).sum() and spellings >= values
        if is_mostly_words or spellings == values == 1:
            return _classes(sheet, name)
    if name in sheet.units and sheet.distinct(name)[1].size == 2:  # such as <=50K and >50K
        return _classes(sheet, name)
    return sheet.column(name, numbers)


def encode_target(
    sheet: Sheet, column: pd.Series, likelihood: str | None
) -> tuple[Floats, list[str]]:
    """Of two values, the larger number or the later word is class 1."""
    family = named(likelihood)
    if family.has_many_classes:
        return _encode_classes(sheet, column)
    must_be_numbers = bool(likelihood) and not family.has_classes
    values, labels = labels_of(column) if kind_of(column) == "label" else (column.to_numpy(), [])
    if len(labels) > 2:
        raise _too_many_classes(sheet, column.name, labels)
    if labels and must_be_numbers:
        raise sheet.error(
            0, column.name, f"is not a number, which `likelihood: {likelihood}` needs."
        )
    if labels:
        values = np.argsort([folded(label) for label in labels])[values]
    low, high = values.min(), values.max()
    if low == high and len(values) > 1:
        raise LifelongError(
            f"{sheet.source}: the target {column.name!r} is {sheet.cell(0, column.name)} in every "
            "row, so there is nothing to learn."
        )
    has_two = low < high and ((values == low) | (values == high)).all()
    if family.has_classes and not has_two:
        raise LifelongError(
            f"{sheet.source}: `likelihood: {likelihood}` needs a target of two values, and "
            f"{column.name!r} has {len(pd.unique(values)):,}. Leave `likelihood` out."
        )
    if not has_two or must_be_numbers:
        targets = values.astype(float, copy=False)
        sheet.refuse(~family.allows(targets), column.name, family.refusal)
        return targets, []
    classes = [sheet.cell(int(row), column.name) for row in (values.argmin(), values.argmax())]
    sheet.notes.append(
        f"The target {column.name!r} has two values, so this is a classification; "
        f"{classes[1]!r} is the positive class."
    )
    return (values == high).astype(float), classes


def read_class_column(sheet: Sheet, name: str) -> pd.Series:
    """Many classes. A word such as "none" is a class, but among numbers it is a missing mark."""
    numbers = read_amounts(sheet, name)
    if np.isnan(numbers).mean() > 0.5:
        return read_categories(sheet, name)
    problem = (
        "is no class, since it is not a whole number. For amounts, choose another `likelihood`"
    )
    if len(pd.unique(numbers)) > len(numbers) / 2:  # A code such as 1.2 recurs.
        sheet.refuse(numbers % 1 > 0, name, problem)
    marks = missing_among_numbers(sheet, sheet.distinct(name)[1])
    return with_zeros_settled(sheet, read_labels(sheet, name, marks))


def _encode_classes(sheet: Sheet, column: pd.Series) -> tuple[Floats, list[str]]:
    """Classes are numbered in the order of their labels, so the order of rows does not matter."""
    codes, labels = labels_of(column)
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise LifelongError(
            f"{sheet.source}: the target {column.name!r} has {len(labels):,} class(es), and "
            f"lifelong takes from 2 to {MAX_CLASSES:,}."
        )
    order = sorted(range(len(labels)), key=lambda k: (folded(labels[k]), labels[k]))
    sheet.notes.append(f"The target {column.name!r} has {len(labels):,} classes.")
    return np.argsort(order)[codes].astype(float), [labels[k] for k in order]


def _classes(sheet: Sheet, name: str) -> pd.Series:
    """Beside two classes, NA is a missing mark whatever they look like."""
    spellings = sheet.distinct(name)[1]
    column = read_labels(sheet, name, missing_among_numbers(sheet, spellings))
    refuse_amounts(sheet, column)
    return column if len(column.cat.categories) > 1 else read_labels(sheet, name)


def _too_many_classes(sheet: Sheet, name: str, labels: list[str]) -> LifelongError:
    return sheet.error(
        0,
        name,
        f"is one of {len(labels):,} classes ({listed(map(repr, labels), 6)}), and a "
        "model for each task takes numbers or exactly two classes. To learn one classifier of them "
        "all, set `likelihood: multinomial`, or put `classes_per_task` in place of `task_column`. "
        f"Or else replace the classes by two, such as {labels[0][:60]!r} and 'other', or, if they "
        "have an order, by numbers. A target of numbers must not be listed under `categorical`.",
    )
