"""How much a model's predictions for held-out rows owe to each column."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.evaluation.data import TaskData
from lifelong.evaluation.protocol import answer_rows, as_log_odds
from lifelong.evaluation.recipe import Recipe
from lifelong.evaluation.trial import Trial
from lifelong.model.table_model import Columns
from lifelong.seeding import generator
from lifelong.tables.spelling import joined_name
from lifelong.tasks.folds import Fold, until_enough
from lifelong.tasks.splits import Split

ENOUGH_ROWS = 1000  # further folds are skipped once this many rows have been held out
SHUFFLED_ROWS = 4000  # in each fold; fewer rows are shuffled several times, and more are sampled
MOST_SHUFFLES = 20


class Importance(NamedTuple):
    """The `metric` of held-out rows as they are, and with this column's values shuffled."""

    column: str
    role: str  # task or feature
    metric: str
    score: float
    score_when_shuffled: float
    increase_percent: float


def importance_of_columns(
    recipe: Recipe, data: TaskData, columns: Columns, split: Split
) -> list[Importance]:
    """Breiman's permutation importance, greatest first, on the test rows of a study's `split`.

    All the features of a column, such as a date's trend and seasons, are shuffled together.
    """
    sources = [*data.feature_names, *[str(columns.text)] * data.text_width]
    places = {name: np.flatnonzero(np.equal(sources, name)) for name in dict.fromkeys(sources)}
    name, metric = next(each for each in data.family.metrics.items() if not each[1].by_rank)
    folds = list(until_enough(split.folds(data), ENOUGH_ROWS))
    if not folds:
        return []
    losses = [_mean_losses(recipe, data, fold, places, name) for fold in folds]
    sizes = [fold.test.sum() for fold in folds]
    score, *shuffled = metric.of_mean(np.average(losses, axis=0, weights=sizes)).tolist()
    roles = [(joined_name(columns.task), "task"), *((column, "feature") for column in places)]
    found = [
        Importance(*role, name, score, value, 100 * (value - score) / (score or np.nan))
        for role, value in zip(roles, shuffled, strict=True)
    ]
    return sorted(found, key=lambda each: -each.score_when_shuffled)


def _mean_losses(
    recipe: Recipe, data: TaskData, fold: Fold, places: Mapping[str, Ints], metric: str
) -> Sequence[float]:
    """With nothing shuffled, with the tasks shuffled, and then with each column shuffled."""
    trial, method, family = Trial(data, fold), recipe.make(data), data.family
    trial.teach(method, recipe.n_agents)
    rng, count = generator(recipe.seed, "importance"), len(trial.test_rows)
    repeats = int(np.clip(SHUFFLED_ROWS // count, 1, MOST_SHUFFLES))
    rows = np.tile(rng.permutation(count)[:SHUFFLED_ROWS], repeats)
    x, tasks, others = (
        trial.test.features[rows],
        trial.task_of_test_row[rows],
        rng.permutation(rows),
    )
    targets, exposure = (each[trial.test_rows[rows]] for each in (data.tasks.targets, data.weights))

    def mean_loss(x: Floats, tasks: Ints) -> float:
        answers = answer_rows(method, x, tasks, trial.learned.tolist(), family)
        if family.has_classes:
            answers = as_log_odds(method, answers)
        else:
            answers = trial.scaling.original_targets(answers) * exposure
        return float(family.metrics[metric].losses(answers, targets).mean())

    losses = [mean_loss(x, tasks), mean_loss(x, trial.task_of_test_row[others])]
    for features in places.values():
        unshuffled = x[:, features]
        x[:, features] = trial.test.features[np.ix_(others, features)]
        losses.append(mean_loss(x, tasks))
        x[:, features] = unshuffled
    return losses
