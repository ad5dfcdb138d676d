"""A study's rows, from its task file and the vectors of its texts, and a method made for them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lifelong import netcdf
from lifelong.collective.graphs import graph_of_links
from lifelong.config.component import Component
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData, check_study_size
from lifelong.evaluation.protocol import step_of_task
from lifelong.evaluation.recipe import Recipe
from lifelong.tasks.file import open_tasks
from lifelong.tasks.stream import FOR_EACH_ROW, Stream, Tasks
from lifelong.text.stored import read_vectors


def read_study_data(
    tasks: Path, representation: Component | None, vectors: Path | None
) -> tuple[TaskData, Stream, list[str]]:
    """The rows, the closed stream that names their tasks and columns, and all notes on them.

    `vectors` is the file of a pretrained encoder. Hashing is quick, and is done here.
    """
    with open_tasks(tasks) as stored:
        stream = _in_order_of_learning(stored)
        if representation is None:
            return TaskData.from_stream(stream), stream, stream.notes
        if vectors:
            encoder, notes = read_vectors(vectors), netcdf.read_notes(vectors)
        else:
            encoder, notes = representation.factory(**representation.arguments), []
            check_study_size(len(stream.texts), representation.parameters["dimension"])
        data = TaskData.from_stream(stream, encoder.encode(stream.texts))
    return data, stream, [*stream.notes, *notes]


def study_recipe(method: Component, stream: Stream, agents: int, seed: int) -> Recipe:
    """Where a table names the agents, so does a graph, and the method needs their numbers."""
    names, arguments = stream.agent_names, method.arguments
    if names and agents not in (1, len(names)):
        raise LifelongError(f"`agents` is {agents}, but the tasks belong to {len(names)}. Drop it.")
    if stream.schema and names and isinstance(links := arguments.get("graph"), list):
        number = {name: place for place, name in enumerate(names)}
        has_heading = links and not number.keys() & set(links[0])
        links = links[1:] if has_heading else links
        if unknown := sorted({end for link in links for end in link} - number.keys()):
            raise LifelongError(
                f"`graph` links {listed(map(repr, unknown))}, but the agents in the column "
                f"{stream.schema.agent_column!r} are {listed(map(repr, names))}."
            )
        arguments |= {"graph": [(number[a], number[b]) for a, b in links]}
        graph_of_links(arguments["graph"], names)  # refuses a bad graph in the table's words
    return Recipe(method.factory, arguments, len(names) or agents, seed)


def _in_order_of_learning(stream: Stream) -> Stream:
    """Agents that own their tasks take them in steps. Learning curves and saved models count on
    the tasks being numbered in that order."""
    if stream.agent_of_task is None:
        return stream
    order = np.argsort(step_of_task(stream.agent_of_task), kind="stable")
    rows = np.argsort(np.argsort(order).repeat(stream.sizes), kind="stable")

    def read(start: int, stop: int) -> Tasks:
        every = stream.read(0, len(order))
        return Tasks(every.features[rows], every.targets[rows], every.sizes[order]).part(
            start, stop
        )

    by_row = {name: getattr(stream, name) for name in FOR_EACH_ROW}
    return replace(
        stream,
        names=[stream.names[task] for task in order],
        sizes=stream.sizes[order],
        agent_of_task=stream.agent_of_task[order],
        read=read,
        **{name: values[rows] for name, values in by_row.items() if values is not None},
    )
