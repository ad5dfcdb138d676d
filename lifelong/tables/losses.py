"""A ready matrix of losses, with a row for each task and a column for each expert."""

from lifelong.arrays import Floats
from lifelong.tables.experts import expert_matrix, find_experts, listed_experts
from lifelong.tables.file import LossFile
from lifelong.tables.reading import read_sheet

IF_ABSENT = "Every task needs every loss, unless `allow_absent: true` lets experts be absent."


def read_losses(file: LossFile) -> tuple[list[str], Floats, list[str]]:
    """The experts' names, their losses as (task, expert), and notes."""
    sheet = read_sheet(file, file.columns or ())
    sheet.usual.day_first = True  # Dates only label the rows, so either reading will do.
    if file.columns is None:
        experts = find_experts(sheet)
    else:
        experts = listed_experts(sheet, sheet.names, file.columns)
    losses = expert_matrix(sheet, experts, None if file.allow_absent else IF_ABSENT)
    return [column.name for column in experts], losses, sheet.notes
