"""One method on one seed's tasks: split, scale, tune, learn and score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Bools, Floats, Ints
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import as_log_odds
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.scores import METRICS, choose_metric
from lifelong.evaluation.splits import Fold, StudySplit
from lifelong.evaluation.trial import Trial
from lifelong.progress import Progress


@dataclass(frozen=True)
class Outcome:
    """Scores are per task, in the target's own units, and NaN where a task cannot be scored.

    `final_by_metric` has every metric that suits the target. `tuned` and `model` are those of the
    first fold.
    """

    metric: str
    when_learned: Floats
    final_by_metric: dict[str, Floats]
    tuned: dict[str, Any]
    model: Any
    notes: list[str]

    @property
    def final(self) -> Floats:
        return self.final_by_metric[self.metric]

    @property
    def scored(self) -> Bools:
        return ~np.isnan(self.final)


class _Tested(NamedTuple):
    """Test rows with their answers, all scaled as the first fold's are."""

    task: Ints
    target: Floats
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
    folds = list(split.folds(data))
    notes = _unscored_tasks(data, names, folds, split, metric)

    parts: list[_Tested] = []
    for fold in progress(folds):
        tuned = recipe.tune(data.select(fold.train), split.validation(data), metric)
        notes += [note for note in tuned.notes if note not in notes]
        trial, model = Trial(data, fold), tuned.make(data)
        if not parts:
            first_tuned, first_model, unit = dict(tuned.tuned), model, trial.unit
        values = trial.test.targets, trial.learn(model, recipe.n_agents), trial.answer(model)
        parts.append(_Tested(trial.task_of_test_row, *(v * (trial.unit / unit) for v in values)))
    tested = _Tested(*map(np.concatenate, zip(*parts, strict=True)))

    def scores(name: str, answers: Floats) -> Floats:
        if name == "log_loss":
            answers = as_log_odds(first_model, answers)
        return _by_task(METRICS[name].score, answers, tested, len(names)) * unit

    return Outcome(
        metric=metric,
        when_learned=scores(metric, tested.when_learned),
        final_by_metric={name: scores(name, tested.final) for name in data.family.metrics},
        tuned=first_tuned,
        model=first_model,
        notes=notes,
    )


def _by_task(
    score: Callable[[Floats, Floats], float], answers: Floats, tested: _Tested, n_tasks: int
) -> Floats:
    order = np.argsort(tested.task, kind="stable")
    answers, targets = answers[order], tested.target[order]
    bounds = np.searchsorted(tested.task[order], np.arange(n_tasks + 1))
    return np.array(
        [score(answers[a:b], targets[a:b]) if b > a else np.nan for a, b in pairwise(bounds)]
    )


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
