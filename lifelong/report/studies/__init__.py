"""Studies: whether sharing between tasks helps, and which method does it best."""

from lifelong.report.outputs import Figure, TableFile, always, has_task_models

LEARNING = Figure(
    "study",
    "transfer/{name}",
    "studies.figures:learning_figure",
    "Each method's test score, just after tasks are learned.",
    when=has_task_models,
    panels={"learning_curve": always, "jumpstart": always},
)
TRAFFIC = Figure(
    "study",
    "transfer/{name}.traffic",
    "studies.figures:traffic_figure",
    "What sharing costs: each method's test score against the numbers that its agents send.",
    when=lambda study: study.has_agents and has_task_models(study),
)
CONSENSUS = Figure(
    "study",
    "transfer/{name}.consensus",
    "studies.figures:consensus_figure",
    "How fast agents agree.",
    when=lambda study: (
        TRAFFIC.when(study)
        and any(hasattr(method.factory, "consensus_distances") for method in study.methods.values())
    ),
)
RANKING = TableFile(
    "study",
    "tables/{name}",
    "studies.tables:final_table",
    "The methods' final scores, best first.",
    when=has_task_models,
    formats=("tex", "md", "csv"),
)
WHEN_LEARNED = TableFile(
    "study",
    "transfer/{name}",
    "studies.tables:when_learned_table",
    LEARNING.caption,
    has_task_models,
)
COST = TableFile(
    "study",
    "transfer/{name}.cost",
    "studies.tables:cost_table",
    "Each method's backward transfer, CPU seconds and traffic.",
    when=has_task_models,
)
SCORES = TableFile(
    "study",
    "transfer/{name}",
    "studies.tables:scores_table",
    "Each method's test scores over seeds, and its final gain on the reference over tasks.",
    when=has_task_models,
    formats=("csv",),
)
