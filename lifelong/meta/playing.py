"""Playing an algorithm on a task x representation loss matrix: what it is shown, and when."""

from collections import deque
from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.meta.plays import OneByOne, Plays, is_bandit
from lifelong.meta.weights import among, draw
from lifelong.progress import Progress


def play(
    algorithm: Any,
    losses: ArrayLike,
    *,
    delay: int = 0,
    absent: bool = False,
    progress: Progress = iter,
) -> Floats:
    """The algorithm's weights before each task, given the losses one row at a time.

    A task's losses arrive after `delay` further tasks. With `absent`, a loss of NaN marks a
    representation that cannot be chosen on that task. A bandit algorithm's choices are drawn from
    its own `rng`, if it has one; `play_bandit` returns them too.
    """
    rng = np.random.default_rng(getattr(algorithm, "rng", None) if is_bandit(algorithm) else None)
    matrix = _checked(losses, delay, absent)
    return record(OneByOne([algorithm]), matrix, delay, rng, progress)[0]


def play_bandit(
    algorithm: Any,
    losses: ArrayLike,
    rng: np.random.Generator | int | None = None,
    *,
    delay: int = 0,
    absent: bool = False,
) -> tuple[Floats, Ints]:
    """A bandit algorithm's weights before each task, and the choices that `rng` drew from them."""
    if not is_bandit(algorithm):
        raise LifelongError(
            f"{type(algorithm).__name__} needs every loss, so it cannot play under bandit "
            "feedback. A bandit algorithm has update_chosen(choice, loss, probability)."
        )
    matrix = _checked(losses, delay, absent)
    return record(OneByOne([algorithm]), matrix, delay, np.random.default_rng(rng))


def record(
    one: Plays, losses: Floats, delay: int, rng: np.random.Generator, progress: Progress = iter
) -> tuple[Floats, Ints]:
    """The weights and the choices of a single play."""
    weights, choices = np.empty(losses.shape), np.empty(len(losses), dtype=np.int64)
    steps = play_tasks(one, losses, delay, rng)
    for task in progress(range(len(losses))):
        current, chosen = next(steps)
        weights[task] = current[:, 0]
        if chosen is not None:
            choices[task] = chosen[0]
    # With every loss in sight, the choices affect nothing and can be drawn at the end.
    return weights, choices if one.bandit else draw(weights.T, rng)


def play_tasks(
    plays: Plays, losses: Floats, delay: int, rng: np.random.Generator
) -> Iterator[tuple[Floats, Ints | None]]:
    """For each task, the weights of every play and, for a bandit algorithm, their choices."""
    incomplete = np.isnan(losses.sum(axis=1))
    on_the_way: deque[tuple[Ints, Floats, Floats]] = deque()
    for task, row in enumerate(losses):
        with plays.naming_errors(f"task {task + 1}"):
            proposed = plays.weights(len(row))
            weights = among(proposed, ~np.isnan(row)) if incomplete[task] else proposed
            choices, arriving = None, task - delay
            if plays.bandit:
                choices = drawn = draw(proposed, rng)
                if incomplete[task]:
                    # An absent representation is charged the loss of the one drawn in its place.
                    choices = np.where(np.isnan(row[drawn]), draw(weights, rng), drawn)
                on_the_way.append((drawn, row[choices], proposed[drawn, np.arange(plays.count)]))
                if arriving >= 0:
                    plays.update_chosen(*on_the_way.popleft())
            elif arriving >= 0 and incomplete[arriving]:
                plays.update(_charge_the_absent(losses[arriving], proposed))
            elif arriving >= 0:
                plays.update(losses[arriving, :, None])
        yield weights, choices


def share_seen(losses: Floats, bandit: bool, delay: int) -> float:
    """The share of the matrix's losses that an algorithm has been shown by the end.

    >>> share_seen(np.zeros((10, 4)), bandit=True, delay=2)
    0.2
    """
    per_task = np.count_nonzero(~np.isnan(losses), axis=1)
    arrived = per_task[: max(len(losses) - delay, 0)]
    return float((np.count_nonzero(arrived) if bandit else arrived.sum()) / per_task.sum())


def _charge_the_absent(losses: Floats, weights: Floats) -> Floats:
    """A column of losses for each play, in which the absent have that play's own mean loss."""
    present = ~np.isnan(losses)
    known = losses[present]
    own = known @ among(weights, present)[present]
    # Rounding must not carry a mean past the losses that it averages, and so past a bound.
    return np.where(present[:, None], losses[:, None], own.clip(known.min(), known.max()))


def _checked(losses: ArrayLike, delay: int, absent: bool) -> Floats:
    matrix = np.asarray(losses, dtype=float)
    if matrix.ndim != 2:
        raise LifelongError(f"Expected task x representation losses, found shape {matrix.shape}")
    if not isinstance(delay, Integral) or delay < 0:
        raise LifelongError(f"delay: must be a whole number of at least 0, found {delay!r}")
    missing = np.isnan(matrix)
    unplayable = missing.all(axis=1) if absent else missing.any(axis=1)
    if unplayable.any():
        task = int(unplayable.argmax())
        remedy = "One must be present" if absent else "Pass absent=True if NaN means absent"
        raise LifelongError(
            f"Expected finite losses on task {task + 1}, found {matrix[task]}. {remedy}."
        )
    return matrix
