"""A study's tables: final scores paired over tasks, the paper's table, and what tuning chose."""

import json
from collections import Counter

from lifelong.report.claims.network import PAPER, published_jumpstarts
from lifelong.report.ranking import BOLD, Ranking
from lifelong.report.result import Result
from lifelong.report.studies.scores import StudyScores
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import about_seeds, capitalised, counted, tasks_of

METRIC_MEANINGS = {
    "rmse": "root mean squared error, in the target's units; less is better",
    "mae": "mean absolute error, in the target's units; less is better",
    "poisson_deviance": "how far the counts are from their predicted means, with a miss counting "
    "more where few are expected; less is better",
    "auc": "the chance that a row of one class is ranked above a row of the other; 0.5 is "
    "guessing, and more is better",
    "log_loss": "how surprised the predicted probabilities are by the true classes; always "
    "saying 50% gives 0.693, and less is better",
}
SETTING_MEANINGS = {
    "ridge": "`ridge` is the penalty on large coefficients.",
    "penalty": "`penalty` is the weight of the norm that ties the tasks together.",
    "atoms": "`atoms` is the number of shared parts that each task's model is built from.",
    "sparsity": "`sparsity` is the penalty on using many of those parts.",
    "shrinkage": "`shrinkage` is the penalty on large shared parts.",
}
NAIVE_NOTE = "A naive forecast repeats a task's own value from before the test rows began."
METHOD = Column("method", "Method")
NUMBERS_SENT = Column(
    "numbers_sent",
    "Numbers sent",
    "By all agents together. An agent is a learner that sees only its own tasks. A central method "
    "is charged for the rows that it gathers.",
)
BACKWARD_TRANSFER = Column(
    "backward_transfer",
    "Backward transfer",
    "How much the score of a task improves between its own turn and the end. Below 0, later tasks "
    "made the method forget.",
    interval=True,
)
CPU_SECONDS = Column(
    "cpu_seconds", "CPU seconds", "To learn and predict every task once, without the tuning."
)

Columns = dict[Column, list[Cell]]
"""Each column's cells, in the order of some list of methods."""


def final_table(study: Result) -> Table:
    """The ranking that the advice rests on."""
    scores = StudyScores(study)
    ranking = scores.ranking(scores.candidates + scores.naive)
    names, metric = ranking.order, scores.study.attributes["metric"]
    meaning = (
        f"{capitalised(METRIC_MEANINGS[metric])}. It is the mean over tasks, on their test rows. "
    ) + about_seeds(study, scores.same_split)
    finals = [ranking.marked(n, scores.over_seeds(scores.final_by_seed[n])) for n in names]
    columns: Columns = {
        METHOD: [scores.named(name) for name in names],
        Column("final_score", f"Final {scores.metric.label}", meaning, interval=True): finals,
        **_gains(scores, names),
        **_second_metric(scores, names),
        **_overall(scores, names),
    }
    note = f"{NAIVE_NOTE} {BOLD}" if scores.naive else BOLD
    return Table.of(columns, "Methods once all tasks are learned, best first", note)


def when_learned_table(study: Result) -> Table:
    """The layout of Table 1 of Rostami and Eaton (2018), in the config's order."""
    scores, title = StudyScores(study), "Methods just after each task is learned"
    note = f"{about_seeds(study, scores.same_split)} {BOLD}"
    if len(study["seed"]) > 1 and not scores.same_split:
        note += " The interval of a gain in the final ranking is over tasks, and so it differs."
    table = Table.of(_when_learned_columns(scores), title, note)
    return table.without("final_score", NUMBERS_SENT.key)


def cost_table(study: Result) -> Table:
    scores = StudyScores(study)
    columns: Columns = {METHOD: [scores.named(name) for name in scores.methods], **_costs(scores)}
    if scores.has_agents:
        columns[NUMBERS_SENT] = list(study["numbers_sent"].mean(axis=1))
    return Table.of(columns, "What later tasks add, and what learning costs")


def scores_table(study: Result) -> Table:
    """For a CSV file: the scores when learned, and after them the comparisons over tasks."""
    scores = StudyScores(study)
    methods, ranking = scores.methods, scores.ranking(scores.candidates)
    columns: Columns = {
        METHOD: list(methods),
        Column("metric"): [scores.study.attributes["metric"]] * len(methods),
        **_when_learned_columns(scores),
        Column("reference"): [scores.reference] * len(methods),
        **_gains(scores, methods),
        Column("behind_best", interval=True): [ranking.behind(name) for name in methods],
        Column("level_with_best"): [int(name in ranking.level) for name in methods],
        **_second_metric(scores, methods),
        **_costs(scores),
        **_overall(scores, methods),
    }
    return Table.of(columns)


def tuning_table(scores: StudyScores) -> Table:
    rows: list[list[Cell]] = []
    for name, by_seed in zip(scores.methods, scores.study["tuned"], strict=True):
        choices = [json.loads(text) for text in by_seed]
        for parameter in choices[0]:
            counts = Counter(str(choice[parameter]) for choice in choices).most_common()
            chosen = ", ".join(f"{value} on {counted(n, 'seed')}" for value, n in counts)
            rows.append([scores.named(name), parameter, chosen if counts[1:] else counts[0][0]])
    meaning = "The value that cross-validation on the training rows chose."
    tuned = [row[1] for row in rows]
    settings = " ".join(text for name, text in SETTING_MEANINGS.items() if name in tuned)
    columns = [METHOD, Column("setting", "Setting", settings), Column("chosen", "Chosen", meaning)]
    return Table(columns, rows, "Settings that were tuned")


def _gains(scores: StudyScores, names: list[str]) -> Columns:
    reference, tasks = scores.reference, tasks_of(scores.study, len(scores.tasks))
    others = scores.compared_with(reference)
    meaning = (
        f"How much better the final score is. The 95% interval is over the {tasks}, so it says "
        f"what to expect of other such tasks, and allows for {counted(len(others), 'comparison')}."
    )
    column = Column("final_gain", f"Gain on {scores.label(reference)} (%)", meaning, interval=True)
    compared = others + scores.naive
    return {column: [scores.gain(n, reference) if n in compared else None for n in names]}


def _costs(scores: StudyScores) -> Columns:
    """Files of earlier releases have no CPU seconds."""
    study = scores.study
    backward = scores.sign * (study["score"] - study["final_score"])
    columns: Columns = {BACKWARD_TRANSFER: [scores.over_seeds(each) for each in backward]}
    if CPU_SECONDS.key in study:
        columns[CPU_SECONDS] = [float(f"{s:.2g}") for s in study[CPU_SECONDS.key].mean(axis=1)]
    return columns


def _overall(scores: StudyScores, names: list[str]) -> Columns:
    if not scores.overall:
        return {}
    heading = f"{capitalised(scores.family.proper_metric.label)}, all rows"
    meaning = "Over all held-out rows together; less is better. It orders the methods."
    return {Column("overall_score", heading, meaning): [scores.overall[n].mean() for n in names]}


def _second_metric(scores: StudyScores, names: list[str]) -> Columns:
    """AUC judges only the order of a task's rows, and log loss the probabilities: show both."""
    study = scores.study
    metric, label = (
        ("log_loss", "log loss") if study.attributes["metric"] == "auc" else ("auc", "AUC")
    )
    if (key := f"final_{metric}") not in study:
        return {}
    values = dict(zip(scores.methods, map(scores.over_seeds, study[key]), strict=True))
    column = Column(key, f"Final {label}", f"{capitalised(METRIC_MEANINGS[metric])}.", True)
    return {column: [values.get(name) for name in names]}


def _when_learned_columns(scores: StudyScores) -> Columns:
    study, methods, metric = scores.study, scores.methods, scores.metric.label

    def cells(values: list, ranking: Ranking | None = None) -> list[Cell]:
        estimates = zip(methods, map(scores.over_seeds, values), strict=True)
        return [ranking.marked(name, cell) if ranking else cell for name, cell in estimates]

    means = scores.sign * study["score"].mean(axis=1)
    ranking = Ranking(methods, scores.sign * scores.by_task("task_score"), means)
    score = (
        "Each task is scored just after its own turn, with only the tasks before it to draw on. "
        "A method that learns all tasks at once is scored at the end."
    )
    columns: Columns = {
        METHOD: [scores.named(name) for name in methods],
        Column("score", f"{capitalised(metric)} when learned", score, True): cells(
            study["score"], ranking
        ),
    }
    for k, (baseline, values) in enumerate(
        zip(study["baseline"], study["jumpstart_vs"], strict=True)
    ):
        key, label = f"jumpstart_vs_{baseline}" if k else "jumpstart", study.label(baseline)
        heading = f"Over {label} (%)" if k else "Jumpstart (%)"
        meaning = f"How much better that score is than the score of {label}."
        columns[Column(key, heading, meaning, True)] = cells(values)
    first = "The score when learned, on the first tenth of the tasks."
    columns |= {
        Column("first_score", "First tasks", first, True): cells(study["first_score"]),
        Column("final_score", interval=True): cells(study["final_score"]),
        NUMBERS_SENT: list(study["numbers_sent"].mean(axis=1)),
    }
    if published := published_jumpstarts(study):
        column = Column("published_jumpstart", "Published (%)", f"The jumpstart in {PAPER}.")
        columns[column] = [published.get(name) for name in methods]
    return columns
