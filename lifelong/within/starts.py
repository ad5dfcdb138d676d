"""Learning from a start: a prediction for each row, to which the learner adds its own."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.parameters import declared
from lifelong.tasks.stream import Tasks
from lifelong.within.losses import Loss, class_outcomes


def with_starts(tasks: Tasks, starts: Floats | None) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each task's features, targets and starts, which are zero if there are none."""
    for first, (x, y) in zip(tasks.bounds, tasks, strict=False):
        yield x, y, np.zeros(len(y)) if starts is None else starts[first : first + len(y)]


def row_by_row(
    learner: Any, x: Floats, y: Floats, starts: Floats, loss: Loss, rng: np.random.Generator
) -> Floats:
    """The predictions of any learner or method, each made before it learns from that row.

    One whose `update` has no `start` is given the target less the start. A label cannot be shifted,
    so there a row whose label the start expects is shown only with the chance exp(-|start|). Among
    the rows that are shown, the log odds are then the true ones less the start (Fithian and Hastie
    2014). Once the learner has overflowed it is called no more, and its predictions are NaN.
    """
    is_told = "start" in declared(type(learner).update)
    predictions = np.full(len(y), np.nan)
    rows = zip(x, y.tolist(), starts.tolist(), strict=True)
    with np.errstate(over="ignore", invalid="ignore"), suppress(OverflowError):
        for i, (row, target, start) in enumerate(rows):
            prediction = start + one_number(learner, learner.predict(row.copy()))
            if not math.isfinite(prediction):
                break
            predictions[i] = prediction
            if is_told:
                learner.update(row.copy(), target, start=start)
            elif loss != "logistic":
                learner.update(row.copy(), target - start)
            elif (start > 0) != target or rng.random() < math.exp(-abs(start)):
                learner.update(row.copy(), target)
    return predictions


def classes_row_by_row(method: Any, x: Floats, y: Floats, n_classes: int) -> Floats:
    """Likewise for many classes, which have no start. Returns each row's `class_outcomes`."""
    outcomes = np.full((len(y), 2), np.nan)
    with np.errstate(over="ignore", invalid="ignore"), suppress(OverflowError):
        for i, (row, label) in enumerate(zip(x, y.astype(int).tolist(), strict=True)):
            scores = class_scores(method, method.predict(row.copy()), n_classes)
            if not math.isfinite(scores.max()):
                break
            outcomes[i] = class_outcomes(scores[None], label)[0]
            method.update(row.copy(), label)
    return outcomes


def class_scores(method: Any, prediction: Any, n_classes: int) -> Floats:
    """What `predict` returned for many classes, which may be a list, an array or a tensor."""
    with suppress(TypeError, ValueError, RuntimeError):
        values = prediction.tolist() if hasattr(prediction, "tolist") else prediction
        return np.array(values, dtype=float).reshape(n_classes)
    raise LifelongError(
        f"{type(method).__name__}.predict returned {prediction!r:.80}, and the dataset has "
        f"{n_classes:,} classes. It must return a score for each, whose softmax gives their "
        "probabilities. The class is told their number if it has a parameter `n_classes`."
    )


def one_number(learner: Any, prediction: Any) -> float:
    """What `predict` returned, which may be an array or a tensor of one element."""
    try:
        return float(prediction.item() if hasattr(prediction, "item") else prediction)
    except (TypeError, ValueError, RuntimeError):
        raise LifelongError(
            f"{type(learner).__name__}.predict returned {prediction!r:.80}. It must return one "
            "number, which for two classes is the log odds of the label 1."
        ) from None
