"""Studies: whether sharing between tasks helps, and which method does it best."""

from lifelong.report.outputs import Figure, TableFile, always

LEARNING = Figure(
    "study",
    "transfer/{name}",
    "studies.figures:learning_figure",
    "Each method's test score, just after tasks are learned.",
    panels={"learning_curve": always, "jumpstart": always},
)
TRAFFIC = Figure(
    "study",
    "transfer/{name}.traffic",
    "studies.figures:traffic_figure",
    "What sharing costs: each method's test score against the numbers that its agents send.",
    when=lambda study: study.has_agents,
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
    formats=("tex", "md", "csv"),
)
WHEN_LEARNED = TableFile(
    "study", "transfer/{name}", "studies.tables:when_learned_table", LEARNING.caption
)
COST = TableFile(
    "study",
    "transfer/{name}.cost",
    "studies.tables:cost_table",
    "Each method's backward transfer, CPU seconds and traffic.",
)
SCORES = TableFile(
    "study",
    "transfer/{name}",
    "studies.tables:scores_table",
    "Each method's test scores over seeds, and its final gain on the reference over tasks.",
    formats=("csv",),
)
