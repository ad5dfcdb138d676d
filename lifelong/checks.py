"""The checks that every built-in algorithm passes, to run on your own.

Each takes a class and its parameters, and raises AssertionError at the first check that fails.

>>> from lifelong.meta import FTLDP
>>> check_meta_algorithm(FTLDP, dropout=0.3)
"""

import pickle
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import LifelongError
from lifelong.evaluation.data import TARGET_MEAN
from lifelong.evaluation.protocol import answer, learn_in_steps
from lifelong.evaluation.recipe import supplied_to
from lifelong.likelihoods import named
from lifelong.meta.playing import play, play_bandit
from lifelong.meta.plays import is_bandit
from lifelong.parameters import build
from lifelong.within.carried import shown
from lifelong.within.grid import candidates_of
from lifelong.within.starts import class_scores, one_number

__all__ = [
    "check_learner",
    "check_meta_algorithm",
    "check_online_method",
    "check_representation",
    "check_transfer_method",
]

N_FEATURES = 5


def check_meta_algorithm(algorithm: type, /, **parameters: Any) -> None:
    """Weights are distributions, also for one representation, one task, ties and large losses.

    A class with `update_chosen` is checked under bandit feedback, with and without a delay.
    """

    def make(k: int, t: int, bound: float = 1.0) -> Any:
        if_declared = {} if "loss_bound" in parameters else {"loss_bound": bound}
        return build(
            algorithm, k, t, np.random.default_rng(1), if_declared=if_declared, **parameters
        )

    losses = np.random.default_rng(0).random((40, 4)) * (parameters.get("loss_bound") or 1)
    cases = {
        "random losses": (losses, 1),
        "one representation": (losses[:, :1], 1),
        "one task": (losses[:1], 1),
        "losses that are all zero": (0 * losses, 1),
    }
    if not parameters.get("loss_bound"):
        cases["losses in the thousands"] = (5000 * losses, 5000)
    for case, (matrix, bound) in cases.items():
        fresh = partial(make, matrix.shape[1], len(matrix), bound)
        try:
            if is_bandit(algorithm):
                for delay in (0, 3):
                    play_bandit(fresh(), matrix, rng=2, delay=delay)
            else:
                play(fresh(), matrix)
        except LifelongError as error:
            raise AssertionError(f"With {case}: {error}") from None
    steps: list[tuple[Any, ...]] = [(row,) for row in losses]
    if is_bandit(algorithm):
        weights, choices = play_bandit(make(4, 40), losses, rng=2)
        steps = [(k, losses[t, k], weights[t, k]) for t, k in enumerate(choices.tolist())]
    _check_online(
        lambda: make(4, 40),
        lambda model, _: model.weights(),
        lambda model, step: (model.update_chosen if is_bandit(model) else model.update)(*step),
        steps,
    )


def check_learner(learner: type, /, **parameters: Any) -> None:
    """Predictions are finite, also for rows of zeros."""
    rng = np.random.default_rng(0)
    features = rng.uniform(-0.5, 0.5, (40, 3)) * (np.arange(40) % 10 > 0)[:, None]
    targets = features @ rng.uniform(-1, 1, 3)
    if parameters.get("loss") == "logistic":
        targets = (targets > 0).astype(float)
    if_declared = {} if "loss" in parameters else {"loss": "square"}
    _check_online(
        lambda: build(
            learner, 3, 40, np.random.default_rng(1), if_declared=if_declared, **parameters
        ),
        lambda model, step: model.predict(step[0]),
        lambda model, step: model.update(*step),
        list(zip(features, targets.tolist(), strict=True)),
    )


def check_online_method(method: type, /, **parameters: Any) -> None:
    """Each prediction is one finite number, also for rows of zeros and a task of one row.

    Every candidate of the `grid` must be one that the class can be made with. The one that a
    scenario follows first is checked, unless the `parameters` give other values.

    With `n_classes`, the labels are those of so many classes, and a prediction must be a score for
    each. The class is given that number only if it has such a parameter.
    """
    name, rng = method.__name__, np.random.default_rng(0)
    n_classes = parameters.pop("n_classes", 0)
    for needed in ("begin_task", "predict", "update", "end_task"):
        if not hasattr(method, needed):
            raise AssertionError(f"{name} has no method {needed}()")
    weights, tasks = rng.uniform(-1, 1, N_FEATURES), []
    for size in (12, 1, 30, 3, 9):
        x = rng.uniform(-0.5, 0.5, (size, N_FEATURES)) * (np.arange(size) % 10 != 2)[:, None]
        y = x @ rng.normal(weights, 0.3) + rng.normal(0, 0.1, size)
        if n_classes:
            y = np.digitize(y, np.linspace(-0.5, 0.5, n_classes + 1)[1:-1])
        elif parameters.get("loss") == "logistic":
            y = 1.0 * (y > 0)
        tasks.append((x, y))
    steps = [
        (row, target, i == len(y) - 1)
        for x, y in tasks
        for i, (row, target) in enumerate(zip(x, y.tolist(), strict=True))
    ]
    usual = {
        "loss": "logistic" if n_classes else "square",
        "intercept": False,
        "n_classes": n_classes,
    }
    context = {key: value for key, value in usual.items() if key not in parameters}

    def make(settings: dict[str, Any]) -> Any:
        arguments = (N_FEATURES, np.random.default_rng(1))
        made = build(method, *arguments, if_declared=context, **parameters, **settings)
        made.begin_task()
        return made

    def ask(model: Any, step: tuple[Floats, float, bool]) -> Any:
        prediction = model.predict(step[0])
        if n_classes:  # The score minus infinity rules a class out, and is no fault.
            return np.maximum(class_scores(model, prediction, n_classes), np.finfo(float).min)
        return one_number(model, prediction)

    def tell(model: Any, step: tuple[Floats, float, bool]) -> None:
        row, target, ends_task = step
        model.update(row, target)
        if ends_task:
            model.end_task()
            model.begin_task()

    try:
        candidates = candidates_of(method, parameters | {"n_classes": n_classes}, {})
        for settings, _ in candidates:
            try:
                make(settings)
            except (TypeError, ValueError) as error:
                raise AssertionError(f"{name} cannot be made with {settings}: {error}") from None
        _check_online(
            partial(make, candidates[0].settings),
            ask,
            tell,
            steps,
            must_pickle=False,
        )
    except LifelongError as error:
        raise AssertionError(f"{name}: {error}") from None


def check_representation(representation: Any, /, **parameters: Any) -> None:
    """Columns and starts are finite, also for a task of one row, and never depend on later rows.

    `transform` and `start` must leave the object as it was. A function is checked as a `transform`.
    """
    name = getattr(representation, "__name__", type(representation).__name__)
    rng, tasks = np.random.default_rng(0), []
    weights = rng.standard_normal(N_FEATURES)
    for size in (12, 1, 30, 3, 9, 20, 7, 16):
        x = rng.standard_normal((size, N_FEATURES))
        y = x @ rng.normal(weights, 0.3) + rng.normal(0, 0.3, size)
        tasks.append((x, (y > 0).astype(float) if parameters.get("loss") == "logistic" else y))

    def make() -> Any:
        context = {"rng": np.random.default_rng(1), "intercept": False, "loss": "square"}
        context["n_classes"] = 0
        context = {key: value for key, value in context.items() if key not in parameters}
        made = partial(build, representation, if_declared=context, **parameters)
        return made(N_FEATURES) if isinstance(representation, type) else _Function(made)

    def view(model: Any, x: Floats) -> Floats:
        try:
            return np.column_stack([part for part in shown(name, model, x) if part is not None])
        except LifelongError as error:
            raise AssertionError(str(error)) from None

    for method in ("transform", "end_task") if isinstance(representation, type) else ():
        if not hasattr(representation, method):
            raise AssertionError(f"{name} has no method {method}()")
    model = make()
    for x, y in tasks:
        state, whole = pickle.dumps(model), view(model, x)
        if pickle.dumps(model) != state:
            raise AssertionError(f"{name} changes its state in transform or start; use end_task")
        for rows in range(1, len(x)):
            other = np.vstack([x[:rows], rng.normal(1, 3, x[rows:].shape)])
            early = view(model, other)[:rows]
            if early.shape != (rows, whole.shape[1]) or not np.allclose(early, whole[:rows], 1e-7):
                raise AssertionError(
                    f"{name} looks ahead: what it gives for a row depends on the task's later "
                    "rows, or on how often it has been asked"
                )
        model.end_task(x.copy(), y.copy())
    _check_online(
        make, lambda model, task: view(model, task[0]), lambda model, t: model.end_task(*t), tasks
    )


def check_transfer_method(method: Any, /, **parameters: Any) -> None:
    """Predictions are finite, also for a task of one row and for constant or repeated columns.

    Unless `fit_intercept` is false, they also follow a target whose mean is not zero.
    """
    family = named(parameters.get("likelihood"), parameters.get("classification", False))
    names = ["a", "b", "c", "a again", "constant"]
    values = 1, family.has_classes, True, False, 1, family.name, names
    context = zip(supplied_to(method), values, strict=False)
    if_declared = {name: value for name, value in context if name not in parameters}
    rng, tasks = np.random.default_rng(0), []
    for size in (8, 1, 12, 3, 9, 10, 7):
        x = rng.standard_normal((size, 3))
        x, y = np.column_stack([x, x[:, 0], np.ones(size)]), x @ rng.normal(1, 0.3, 3)
        if not family.scales_target:
            y = (y > 0).astype(float) if family.has_classes else np.ceil(np.abs(y))
        tasks.append((x, y))
    queries, n_agents = [x for x, _ in tasks], parameters.get("n_agents", 1)

    def make() -> Any:
        return build(method, if_declared=if_declared, **parameters)

    try:
        learn_in_steps(make(), tasks, queries, n_agents, family=family)
        if family.scales_target and parameters.get("fit_intercept", True):
            _check_intercept(make(), n_agents)
    except LifelongError as error:
        raise AssertionError(str(error)) from None
    _check_online(
        make,
        lambda model, step: answer(model, queries[0], 0) if step[2] else np.zeros(len(queries[0])),
        lambda model, step: build(method.partial_fit, model, *step, if_declared={"agent": 0}),
        [(x, y, task) for task, (x, y) in enumerate(tasks)],
    )


def _check_intercept(model: Any, n_agents: int) -> None:
    """On centred columns, a linear model with no intercept predicts zero on average."""
    rng, tasks = np.random.default_rng(0), []
    for x in rng.standard_normal((12, 40, 5)):
        x -= x.mean(axis=0)
        tasks.append((x, TARGET_MEAN + x @ rng.normal(0.3, 0.1, 5) + rng.normal(0, 0.3, len(x))))
    mean = learn_in_steps(model, tasks, [x for x, _ in tasks], n_agents)[-1].mean()
    if abs(mean) < TARGET_MEAN / 10:
        raise AssertionError(
            f"{type(model).__name__} has no intercept: it predicts {mean:.1f} on average, where "
            f"a study's target has the mean {TARGET_MEAN:g}. Add a column of ones."
        )


class _Function(NamedTuple):
    """A function as a representation that carries nothing."""

    transform: Callable[[Floats], Any]

    def end_task(self, x: Floats, y: Floats) -> None:
        pass


def _check_online(
    make: Callable[[], Any],
    ask: Callable[[Any, Any], Any],
    tell: Callable[[Any, Any], Any],
    steps: Sequence[tuple[Any, ...]],
    must_pickle: bool = True,
) -> None:
    """Asking twice, pickling, and reusing the arrays of earlier steps must all change nothing."""
    name = type(make()).__name__

    def run(asks: int = 1, pickles: bool = False, scribbles: bool = False) -> Any:
        model, answers = make(), []
        for step in steps:
            given = deepcopy(step)
            answers.append([np.array(ask(model, given), dtype=float) for _ in range(asks)][-1])
            tell(model, given)
            if not all(map(np.array_equal, given, step)):
                raise AssertionError(f"{name} alters the arrays that it is given")
            for part in given:
                if scribbles and isinstance(part, np.ndarray):
                    part[...] = 0.5
            model = pickle.loads(pickle.dumps(model)) if pickles else model
        return np.concatenate(answers, axis=None)

    expected = run()
    if not np.isfinite(expected).all():
        raise AssertionError(f"{name} gives NaN or infinity")
    variations: dict[str, dict[str, Any]] = {
        "differs between two runs with one seed; draw only from the generator or seed given, and "
        "keep no state in class attributes or globals": {},
        "changes its state when asked for weights or a prediction": {"asks": 2},
        "does not resume identically after pickling": {"pickles": must_pickle},
        "keeps an array that its caller may reuse; copy it": {"scribbles": True},
    }
    for fault, variation in variations.items():
        if not np.array_equal(run(**variation), expected):
            raise AssertionError(f"{name} {fault}")
