"""Reading a ready task x representation loss matrix."""

import re

import numpy as np

from lifelong.errors import LifelongError
from lifelong.tasks.identifiers import INDEX_NAME
from lifelong.tasks.limits import MAX_LOSSES, MAX_MAGNITUDE
from lifelong.tasks.numbers import is_missing, read_numbers
from lifelong.tasks.sheet import folded, read_sheet
from lifelong.tasks.stream import LossMatrix
from lifelong.tasks.table_file import TableFile


def read_losses(file: TableFile) -> LossMatrix:
    sheet = read_sheet(file)
    names = list(sheet.cells)
    if sheet.cells.size > MAX_LOSSES:
        raise LifelongError(f"{file.path} has more than the limit of {MAX_LOSSES:,} losses.")
    numbered = [str(k) for k in range(len(names) + 1)]
    is_numeric = [re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", name.lower()) for name in names]
    if all(is_numeric) and names not in (numbered[:-1], numbered[1:]):
        raise LifelongError(
            f"{file.path} starts with numbers. Add a header that names each column."
        )

    numbers = read_numbers(sheet, names, file.decimal)
    for position, name in enumerate(names[:]):
        cells = sheet.cells[name]
        is_text = np.isnan(numbers[name]).all() and not is_missing(cells).all()
        is_text = is_text and (position == 0 or not cells.str.contains(r"\d|#|(?i:^-?inf)").any())
        labels = INDEX_NAME.fullmatch(folded(name)) or folded(name) in ("task", "round", "t")
        if len(names) > 1 and (labels or is_text):
            names.remove(name)
            sheet.notes.append(
                f"The column {name!r} labels the tasks, and is not a representation."
            )

    losses = np.column_stack([numbers[name] for name in names])
    for row, column in np.argwhere(np.isnan(losses))[:1]:
        problem = f"is not a number within ±{MAX_MAGNITUDE:g}. Every task needs every loss."
        raise sheet.error(sheet.cells.index[row], names[column], problem)
    return LossMatrix(names, losses, sheet.notes)
