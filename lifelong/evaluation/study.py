"""One method on one seed's tasks: split, scale, tune, learn and score."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answers_any_task, as_log_odds
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.scores import METRICS, choose_metric
from lifelong.evaluation.trial import Trial
from lifelong.progress import Progress
from lifelong.tasks.folds import Fold
from lifelong.tasks.splits import StudySplit

QUICK = 10  # seconds


@dataclass(frozen=True)
class Outcome:
    """Scores are per task, in the target's own units, and NaN where a task cannot be scored.

    `final_by_metric` has every metric that suits the target. `predictions` are the final means, or
    probabilities, for the `rows` that were tested. `tuned`, `model` and `cpu_seconds` are those of
    the first fold.
    """

    metric: str
    when_learned: Floats
    final_by_metric: dict[str, Floats]
    rows: Ints
    predictions: Floats
    tuned: dict[str, Any]
    model: Any
    cpu_seconds: float
    notes: list[str]

    @property
    def final(self) -> Floats:
        return self.final_by_metric[self.metric]

    @property
    def scored(self) -> Bools:
        return ~np.isnan(self.final)


class _Run(NamedTuple):
    """One model on one fold. Its answers for the test `rows` are in the target's own units."""

    model: Any
    seconds: float
    rows: Ints
    when_learned: Floats
    final: Floats


def evaluate(
    data: TaskData,
    names: Sequence[str],
    recipe: Recipe,
    split: StudySplit,
    metric: str | None = None,
    progress: Progress = iter,
) -> Outcome:
    """Each fold is tuned and learned afresh, and a task is scored on its test rows of all folds."""
    metric = choose_metric(metric, data.likelihood)
    if recipe.n_agents > len(names):
        raise LifelongError(f"`agents` is {recipe.n_agents}, but there are {len(names)} tasks.")
    data = data.suited_to(recipe.method)
    folds = list(split.folds(data))
    notes = data.notes() + _unscored_tasks(data, names, folds, split, metric)

    runs: list[_Run] = []
    for fold in progress(folds):
        tuned = recipe.tune(data.select(fold.train), split.validation(data), metric)
        run = _run(tuned, data, fold)
        notes += [*tuned.notes, *getattr(run.model, "notes_", ())]
        if not runs:
            first_tuned = dict(tuned.tuned)
        runs.append(run._replace(model=None) if runs else run)  # Models can be large.
    model, rows = runs[0].model, np.concatenate([run.rows for run in runs])
    when_learned = np.concatenate([run.when_learned for run in runs])
    final = np.concatenate([run.final for run in runs])

    def scores(name: str, answers: Floats) -> Floats:
        answers = as_log_odds(model, answers) if name == "log_loss" else answers
        return score_tasks(data, rows, answers, name)

    family = data.family
    return Outcome(
        metric=metric,
        when_learned=scores(metric, when_learned),
        final_by_metric={name: scores(name, final) for name in family.metrics},
        rows=rows,
        predictions=family.mean(as_log_odds(model, final)) if family.has_classes else final,
        tuned=first_tuned,
        model=model,
        cpu_seconds=runs[0].seconds,
        notes=list(dict.fromkeys(notes)),
    )


def score_tasks(data: TaskData, rows: Ints, answers: Floats, metric: str) -> Floats:
    """Each task's score on these rows, or NaN if it has none of them."""
    order = np.argsort(rows)
    rows, answers = rows[order], answers[order]
    score, targets = METRICS[metric].score, data.tasks.targets[rows]
    spans = pairwise(np.searchsorted(rows, data.tasks.bounds))
    return np.array([score(answers[a:b], targets[a:b]) if b > a else np.nan for a, b in spans])


def _run(recipe: Recipe, data: TaskData, fold: Fold) -> _Run:
    trial = Trial(data, fold)
    while True:
        n_modules, start = len(sys.modules), time.process_time()
        model = recipe.make(data)
        answers = trial.learn(model, recipe.n_agents)
        seconds = time.process_time() - start
        # A built-in method's first fit may import or compile code, which would swamp its own time.
        if len(sys.modules) == n_modules or seconds > QUICK or not answers_any_task(recipe.method):
            break
    in_units = map(trial.scaling.original_targets, (answers, trial.answer(model)))
    return _Run(model, seconds, trial.test_rows, *in_units)


def _unscored_tasks(
    data: TaskData, names: Sequence[str], folds: list[Fold], split: StudySplit, metric: str
) -> list[str]:
    """Notes that name the tasks which get no score. It is an error if none gets one."""
    if not folds:
        raise LifelongError(
            "No task can be scored: the split needs two different times, or two tasks with more "
            "rows than `shots`."
        )
    tested = np.any([fold.test for fold in folds], axis=0)
    sizes = np.bincount(data.task_of_row, tested)
    unscored = {split.untested: sizes == 0}
    if metric == "auc":
        positives = np.bincount(data.task_of_row, tested * data.tasks.targets)
        one_class = (sizes > 0) & ((positives == 0) | (positives == sizes))
        unscored["have test rows of one class, and so no AUC"] = one_class
    notes = [
        f"{tasks.sum()} task(s) {reason}; they are learned from but not scored: "
        f"{listed(sorted(map(repr, compress(names, tasks))))}."
        for reason, tasks in unscored.items()
        if tasks.any()
    ]
    if np.any(list(unscored.values()), axis=0).all():
        raise LifelongError(" ".join(["No task can be scored.", *notes]))
    return notes
