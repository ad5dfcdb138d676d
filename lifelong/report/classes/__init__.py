"""Studies of classes that arrive: how well each method ends, and what it forgets on the way."""

from typing import Any

from lifelong.report.outputs import Figure, TableFile


def has_many_classes(study: Any) -> bool:
    return study.has_many_classes


ACCURACY = Figure(
    "study",
    "transfer/{name}",
    "classes.figures:accuracy_figure",
    "Each method's accuracy after each task, on the test rows of all classes so far.",
    when=has_many_classes,
)
FORGETTING = Figure(
    "study",
    "transfer/{name}.forgetting",
    "classes.figures:forgetting_figure",
    "What each method forgets: its accuracy on each task's test rows, after that and later tasks.",
    when=has_many_classes,
)
RANKING = TableFile(
    "study",
    "tables/{name}",
    "classes.section:final_table",
    "The methods' accuracy, forgetting and memory, best first.",
    when=has_many_classes,
    formats=("tex", "md", "csv"),
)
COST = TableFile(
    "study",
    "transfer/{name}.cost",
    "classes.section:cost_table",
    "Each method's CPU seconds, memory and traffic.",
    when=has_many_classes,
)
