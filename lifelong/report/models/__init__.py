"""What a study says about single tasks and their predictions, and about its saved model."""

from lifelong.report.outputs import Figure, TableFile, has_task_models

PREDICTED = Figure(
    "study",
    "transfer/{name}.predicted",
    "models.figures:predicted_figure",
    "Predicted against observed, for rows that were held out with the first seed.",
    when=has_task_models,
)
TASKS = TableFile(
    "study",
    "transfer/{name}.tasks",
    "models.tables:tasks_table",
    "Each task's final score, and its gain on learning alone.",
    when=has_task_models,
    formats=("csv",),
)
