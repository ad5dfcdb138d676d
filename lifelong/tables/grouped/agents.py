"""Which agent owns each task."""

import numpy as np

from lifelong.arrays import Ints
from lifelong.tables.sheet import Sheet


def agent_of_each_task(sheet: Sheet, name: str, agent_of_row: Ints, task_of_row: Ints) -> Ints:
    """All of a task's rows must name one agent in the column `name`."""
    first_rows = np.unique(task_of_row, return_index=True)[1]
    agents = agent_of_row[first_rows]
    for row in np.flatnonzero(agent_of_row != agents[task_of_row])[:1]:
        first = first_rows[task_of_row[row]]
        raise sheet.error(
            row,
            name,
            f"is a second agent for the task that {sheet.cell(first, name)!r} has in row "
            f"{sheet.cells.index[first]}. A task belongs to one agent: mend the row, or give each "
            "agent's tasks names of their own.",
        )
    return agents
