"""The order of events that every transfer method goes through, built in or not."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.errors import LifelongError
from lifelong.likelihoods import Likelihood, named
from lifelong.logistic import logit
from lifelong.parameters import declared
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.inputs import rows_by_task

Training = Sequence[tuple[Floats, ...]]
"""Each task's features and targets, and then any exposures."""

NORMAL = named("normal")

NEW_TASK = -1
"""The number of any task that a model has not learned."""

POPULATION_SAMPLE = 100
"""How many known tasks, at most, stand in for the population when a user's method is asked about
a new task."""


def answers_any_task(method: type) -> bool:
    """Whether it predicts as the built-in methods do: for a task in each row, and for new ones."""
    return getattr(method, "decision_function", None) is TransferMethod.decision_function


def teach(
    model: Any, training: Training, order: Ints, n_agents: int, owners: Ints | None = None
) -> None:
    """Fit the tasks in `order`. `owners` has each task's agent, or else they are dealt in turn."""
    for _ in taught_in_steps(model, training, order, n_agents, owners):
        pass


def learn_in_steps(
    model: Any,
    training: Training,
    queries: Sequence[Floats],
    n_agents: int,
    order: Ints | None = None,
    family: Likelihood = NORMAL,
    owners: Ints | None = None,
) -> list[Floats]:
    """Fit the tasks in `order`, and answer each one's queries just after its step.

    A task that is not in `order` is answered at the end, as a new task.
    """
    order = np.arange(len(training)) if order is None else order
    answers = {
        task: answer(model, queries[task], task, family)
        for tasks in taught_in_steps(model, training, order, n_agents, owners)
        for task in tasks
    }
    return _with_new_tasks(answers, model, queries, order, family, owners)


def answer_all(
    model: Any,
    queries: Sequence[Floats],
    learned: Ints,
    family: Likelihood,
    owners: Ints | None = None,
) -> list[Floats]:
    """The answers for every task, from a model that has `learned` some of them."""
    answers = {t: answer(model, queries[t], t, family) for t in learned.tolist()}
    return _with_new_tasks(answers, model, queries, learned, family, owners)


def step_of_task(owners: Ints) -> Ints:
    """In each step, every agent that has a task left learns its next one.

    >>> step_of_task(np.array([1, 1, 0, 1, 0]))
    array([0, 1, 0, 2, 1])
    """
    steps = np.empty_like(owners)
    for tasks in rows_by_task(owners).values():
        steps[tasks] = np.arange(len(tasks))
    return steps


def answer(model: Any, x: Floats, task: int | Ints, family: Likelihood = NORMAL) -> Floats:
    """Predicted means, or log odds. Only a built-in method takes a task for each row."""
    if not len(x):
        return np.empty(0)
    if answers_any_task(type(model)):
        values = family.answer(model.decision_function(x, task, allow_new=True))
    elif hasattr(model, "decision_function"):
        values = family.answer(np.asarray(model.decision_function(x.copy(), task), dtype=float))
    elif family.has_classes and hasattr(model, "predict_proba"):
        values = _probability_log_odds(model, model.predict_proba(x.copy(), task))
    else:
        values = np.asarray(model.predict(x.copy(), task), dtype=float)
    if values.shape != (len(x),) or not np.isfinite(values).all():
        where = "" if np.ndim(task) else f", task {task + 1}"
        raise LifelongError(
            f"{type(model).__name__}{where}: expected {len(x)} finite predictions, found {values!r}"
        )
    return values


def answer_new_task(
    model: Any, x: Floats, learned: Sequence[int], family: Likelihood, peers: Sequence[int] = ()
) -> Floats:
    """The population's prediction, or else the mean of the predictions for any `peers`. A user's
    method need only know the tasks that it has `learned`, so those stand in for the population."""
    if answers_any_task(type(model)) and not peers:
        return answer(model, x, NEW_TASK, family)
    known = peers or learned
    sample = known[:: -(-len(known) // POPULATION_SAMPLE)]
    answers = (answer(model, x, task, family) for task in sample)
    if family.has_classes and _gives_log_odds(model):
        return family.link(reduce(np.add, map(family.mean, answers)) / len(sample))
    return reduce(np.add, answers) / len(sample)


def answer_rows(
    model: Any, x: Floats, tasks: Ints, learned: Sequence[int], family: Likelihood
) -> Floats:
    """For rows of any mix of tasks, of which the model may not have `learned` some."""
    if answers_any_task(type(model)):
        return answer(model, x, tasks, family)
    answers, known = np.empty(len(x)), set(learned)
    for task, rows in rows_by_task(tasks).items():
        if task in known:
            answers[rows] = answer(model, x[rows], task, family)
        else:
            answers[rows] = answer_new_task(model, x[rows], learned, family)
    return answers


def answer_for_agents(
    answers: Floats, model: Any, x: Floats, agents: Ints, owners: Ints, family: Likelihood
) -> None:
    """Mend the `answers` for rows of new tasks whose `agents` are known. Other rows have -1."""
    learned = np.arange(len(owners))
    peers = _peers(model, learned, owners)
    for agent, rows in rows_by_task(agents).items():
        if agent in peers:
            answers[rows] = answer_new_task(model, x[rows], (), family, peers[agent])


def as_log_odds(model: Any, answers: Floats) -> Floats:
    """A classifier's answers as log odds. With nothing but `predict`, they are labels or
    probabilities."""
    return answers if _gives_log_odds(model) else logit(answers)


def _gives_log_odds(model: Any) -> bool:
    return hasattr(model, "decision_function") or hasattr(model, "predict_proba")


def _peers(model: Any, learned: Ints, owners: Ints | None) -> dict[int, list[int]]:
    """Each agent's tasks. Where a method's `agents_differ`, a new task starts from its agent's."""
    if owners is None or not getattr(model, "agents_differ", False):
        return {}
    return {agent: learned[k].tolist() for agent, k in rows_by_task(owners[learned]).items()}


def _with_new_tasks(
    answers: dict[int, Floats],
    model: Any,
    queries: Sequence[Floats],
    learned: Ints,
    family: Likelihood,
    owners: Ints | None,
) -> list[Floats]:
    peers, known = _peers(model, learned, owners), learned.tolist()
    for task, x in enumerate(queries):
        if task not in answers:
            own = () if owners is None else peers.get(owners[task], ())
            answers[task] = answer_new_task(model, x, known, family, own)
    return [answers[task] for task in range(len(queries))]


def taught_in_steps(
    model: Any, training: Training, order: Ints, n_agents: int, owners: Ints | None
) -> Iterator[list[int]]:
    """Give each agent its next task, end the step, and yield those tasks, until none is left."""
    if owners is None:
        steps, agents = np.divmod(np.arange(len(order)), n_agents)
    elif len(training) > len(owners):
        raise LifelongError(
            "This model's tasks belong to agents, and it cannot tell who owns a new one. Add the "
            "new task's rows to the table, and run the study again."
        )
    else:
        steps, agents = step_of_task(owners[order]), owners[order]
    is_told = "agent" in declared(type(model).partial_fit)
    turns = np.column_stack([steps * (not getattr(model, "offline", False)), order, agents])
    for _, step in groupby(sorted(turns.tolist(), key=itemgetter(0)), itemgetter(0)):
        tasks = []
        for _, task, agent in step:
            tasks.append(task)
            x, y, *exposure = training[task]
            more = {"exposure": exposure[0].copy()} if exposure else {}
            model.partial_fit(
                x.copy(), y.copy(), task, **more, **{"agent": agent} if is_told else {}
            )
        if hasattr(model, "end_step"):
            model.end_step()
        yield tasks


def _probability_log_odds(model: Any, output: Any) -> Floats:
    """`predict_proba` gives a column for each label, or the probability of the label 1 alone."""
    probabilities = np.asarray(output, dtype=float)
    if not ((probabilities >= 0) & (probabilities <= 1)).all():
        raise LifelongError(
            f"{type(model).__name__}: expected probabilities from 0 to 1, found {probabilities!r}"
        )
    return logit(probabilities[:, 1] if probabilities.shape[1:] == (2,) else probabilities)
