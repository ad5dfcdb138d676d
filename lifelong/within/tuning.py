"""Running a method's candidates side by side, and following the leader among them.

Before each task, the candidate with the least total loss so far is chosen. That is the thesis's
own problem with the candidates as its representations. It needs no held-out tasks, cannot look
ahead, and charges each method for its tuning.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.parameters import build
from lifelong.seeding import generator
from lifelong.tasks.stream import Tasks
from lifelong.within.family import Family, View
from lifelong.within.losses import Loss, error_value, loss_value
from lifelong.within.scores import MAX_PLACES, OnlineScores, Stability, Totals
from lifelong.within.starts import classes_row_by_row, row_by_row
from lifelong.within.trainer import Trainer

PREDICTIONS_AT_ONCE = 2**17  # so that they stay in the processor's cache

RUNAWAY, FIRST_RUNAWAY = 100, 10
"""A leader is left in the middle of a task once it has lost this many times as much as another.
The second is for the first task."""


class Tuned(NamedTuple):
    """The first three have one column, for the method as a whole."""

    loss: Floats
    error_rate: Floats
    loss_by_row: Floats
    candidate_loss: Floats  # (task, candidate); infinite once a candidate has overflowed
    chosen: Ints  # the leader before each task


def tune_online(
    blocks: Iterable[Tasks], family: Family, trainer: Trainer, settings: Sequence[dict[str, Any]]
) -> Tuned:
    """The `trainer` holds a whole method or a learner, which is tried with each of the `settings`.

    So is each representation of the family: the candidates are every one of the settings under
    the first representation, then under the second, and so on.
    """
    trainer = trainer.with_default_radius(family.default_radius)
    columns = [
        Candidates(trainer, settings, column, family.intercept)
        for column in range(len(family.names()))
    ]
    count = len(columns) * len(settings)
    leader = (ClassLeader if trainer.n_classes else Leader)(count, trainer.loss)
    total, stability = Totals(1), Stability(trainer.learner, trainer.loss, trainer.n_classes)
    each = (2,) if trainer.n_classes else ()  # a prediction, or its `class_outcomes`
    for tasks in _pieces(blocks, max(1, PREDICTIONS_AT_ONCE // count)):
        predictions = np.empty((len(tasks.targets), len(columns), len(settings), *each))
        for view in family.views(tasks):
            first = tasks.bounds[view.tasks.first - tasks.first]
            rows = slice(first, first + len(view.tasks.targets))
            for k, candidates in enumerate(columns[view.first :][: len(view.masks)]):
                candidates.learn(view, k, predictions[rows, view.first + k])
        scores = leader.follow(predictions.reshape(-1, count, *each), tasks)
        stability.check(scores.loss, tasks)
        total.add(scores, tasks.sizes)
    return Tuned(*total.result(), np.concatenate(leader.losses), np.concatenate(leader.chosen))


def is_whole(method: Any) -> bool:
    """Whether a class lives through the whole stream. A learner is made afresh for each task."""
    return hasattr(method, "begin_task") or hasattr(method, "end_task")


class Candidates:
    """A method with each of its settings, under one representation.

    A built-in method takes an array for each parameter that it lists as `side_by_side`, and then
    learns for all of those values in one pass. Any other class is made once for each candidate.
    """

    def __init__(
        self, trainer: Trainer, settings: Sequence[dict[str, Any]], column: int, intercept: bool
    ) -> None:
        self.trainer, self.column, self.intercept = trainer, column, intercept
        # An inherited shortcut would bypass whatever a subclass overrides.
        self._together = vars(trainer.learner).get("side_by_side")
        self._groups = _grouped(settings, self._together or ())
        self._methods: dict[int, Any] = {}
        self._width = 0

    def learn(self, view: View, k: int, predictions: Floats) -> None:
        """Go through the tasks under mask k, and fill in the `predictions` (row, candidate)."""
        for group, (places, settings) in enumerate(self._groups):
            trainer = replace(self.trainer, parameters={**self.trainer.parameters, **settings})
            with trainer.isolation((self.column, group)), np.errstate(all="ignore"):
                if is_whole(trainer.learner):
                    by_task = [self._learn_task(group, trainer, *task) for task in view.under(k)]
                else:
                    by_task = [trainer.predictions(*task) for task in view.under(k)]
            if len(self._groups) == 1 and self._together is not None:
                np.concatenate(by_task, out=predictions)  # which is far quicker than indexing
            else:
                shape = (-1, len(places), *predictions.shape[2:])
                predictions[:, places] = np.concatenate(by_task).reshape(shape)

    def _learn_task(
        self, group: int, trainer: Trainer, task: int, x: Floats, y: Floats, starts: Floats
    ) -> Floats:
        if group not in self._methods:
            context: dict[str, Any] = {"loss": trainer.loss, "intercept": self.intercept}
            context["n_classes"] = trainer.n_classes
            arguments = (x.shape[1], generator(trainer.seed, "method"))
            made = build(trainer.learner, *arguments, if_declared=context, **trainer.parameters)
            self._methods[group], self._width = made, x.shape[1]
        if x.shape[1] != self._width:
            raise LifelongError(
                f"Task {task + 1:,}: the `features` of {trainer.learner.__name__} have "
                f"{x.shape[1]} columns, where the first task had {self._width}. A method needs "
                "the same number in every task."
            )
        if (method := self._methods[group]) is None:
            return np.full((len(y), 2) if trainer.n_classes else len(y), np.nan)
        method.begin_task()
        if self._together is not None:
            predictions = method.learn_rows(x, y, starts)
        else:
            if trainer.n_classes:
                predictions = classes_row_by_row(method, x, y, trainer.n_classes)
            else:
                rng = generator(trainer.seed, "kept rows", task)
                predictions = row_by_row(method, x, y, starts, trainer.loss, rng)
            if np.isnan(predictions[-1]).any():  # It has overflowed, and takes no further part.
                self._methods[group] = None
                return predictions
        method.end_task()
        return predictions


class Leader:
    """Follows the leader among candidates. A tie goes to the earlier one."""

    def __init__(self, count: int, loss: Loss) -> None:
        self.loss = loss
        self.losses: list[Floats] = []
        self.chosen: list[Ints] = []
        self._totals = np.zeros(count)

    def follow(self, predictions: Floats, tasks: Tasks) -> OnlineScores:
        """The leaders' scores on the next tasks, from all `predictions` (row, candidate)."""
        y, sizes = tasks.targets, tasks.sizes
        by_task = self._mean_losses(predictions, tasks)
        by_task[np.isnan(by_task)] = np.inf
        with np.errstate(over="ignore", invalid="ignore"):  # of candidates that diverge
            totals = np.cumsum(np.vstack([self._totals, by_task]), axis=0)
            chosen, places = totals[:-1].argmin(axis=1), np.arange(len(tasks))
            usual = totals[places, chosen] / np.maximum(tasks.first + places, 1)
            followed = np.repeat(chosen, sizes)
            for task in np.flatnonzero(by_task[places, chosen] * sizes >= RUNAWAY * usual):
                own = slice(*tasks.bounds[task : task + 2])
                followed[own] = self._stable(predictions[own], y[own], totals[task], usual[task])
            made = predictions[np.arange(len(y)), followed][:, None]
            suffered = self._losses(made[:, 0], y)
            errors = np.add.reduceat(self._errors(made[:, 0], y), tasks.bounds[:-1])
        self._totals = totals[-1]
        self.losses.append(by_task)
        self.chosen.append(chosen)
        in_task = np.arange(len(y)) - np.repeat(tasks.bounds[:-1], sizes)
        by_row = np.bincount(in_task, suffered).astype(float)
        means = self._mean_losses(made, tasks)
        return OnlineScores(means, (errors / sizes)[:, None], by_row[:MAX_PLACES, None])

    def _losses(self, predictions: Floats, y: Floats) -> Floats:
        return loss_value(self.loss, predictions, y)

    def _errors(self, predictions: Floats, y: Floats) -> Floats:
        return error_value(self.loss, predictions, y)

    def _mean_losses(self, predictions: Floats, tasks: Tasks) -> Floats:
        from lifelong.within.kernel import mean_losses  # numba is slow to import

        loss = get_args(Loss).index(self.loss)
        return mean_losses(predictions, tasks.targets, tasks.bounds, loss)

    def _stable(self, predictions: Floats, y: Floats, totals: Floats, usual: float) -> Ints:
        """For each row of a task, the best candidate before the task that has not run away in it.

        That is judged from the earlier rows. The `usual` loss of a row keeps a lucky start of
        another candidate from counting. With none, the leader is only a guess. It is then left
        sooner, and is also charged for how far it is about to stray from the best one so far.
        """
        losses = self._losses(predictions[:-1], y[:-1, None])
        so_far = np.cumsum(np.vstack([np.zeros(len(totals)), losses]), axis=0)
        is_finite = np.isfinite(np.atleast_3d(predictions)).all(axis=2)
        so_far[~(np.isfinite(so_far) & is_finite)] = np.inf
        if not usual and self.loss != "logistic":
            best = np.take_along_axis(predictions, so_far.argmin(axis=1, keepdims=True), axis=1)
            so_far += np.nan_to_num(loss_value(self.loss, predictions, best))
        limit = (RUNAWAY if usual else FIRST_RUNAWAY) * (so_far.min(axis=1, keepdims=True) + usual)
        ranking = np.argsort(totals, kind="stable")
        return ranking[(so_far <= limit)[:, ranking].argmax(axis=1)]


class ClassLeader(Leader):
    """For many classes, where `class_outcomes` stand in the place of each prediction."""

    def _losses(self, predictions: Floats, y: Floats) -> Floats:
        return predictions[..., 0]

    def _errors(self, predictions: Floats, y: Floats) -> Floats:
        return predictions[..., 1]

    def _mean_losses(self, predictions: Floats, tasks: Tasks) -> Floats:
        return np.add.reduceat(predictions[..., 0], tasks.bounds[:-1]) / tasks.sizes[:, None]


def _grouped(
    settings: Sequence[dict[str, Any]], together: Sequence[str]
) -> list[tuple[list[int], dict[str, Any]]]:
    """The places of candidates that differ only in the numbers `together`, and their settings."""
    if not together:
        return [([place], each) for place, each in enumerate(settings)]
    groups: dict[str, list[int]] = {}
    for place, each in enumerate(settings):
        shared = {
            name: value is None if name in together else value for name, value in each.items()
        }
        groups.setdefault(repr(shared), []).append(place)
    merged = []
    for places in groups.values():
        first = settings[places[0]]
        arrays = {
            name: np.array([settings[place][name] for place in places], dtype=float)
            for name in together
            if first.get(name) is not None
        }
        merged.append((places, first | arrays))
    return merged


def _pieces(blocks: Iterable[Tasks], rows: int) -> Iterator[Tasks]:
    """Runs of tasks that start within so many rows of each other."""
    for block in blocks:
        cuts = np.unique(block.bounds[:-1] // rows, return_index=True)[1].tolist()
        for start, stop in pairwise([*cuts, len(block)]):
            yield block.part(start, stop)
