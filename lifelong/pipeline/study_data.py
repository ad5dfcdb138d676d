"""A study's rows, from its task file and the vectors of its texts, and a method made for them."""

from pathlib import Path

from lifelong import netcdf
from lifelong.collective.graphs import graph_of_links
from lifelong.config.component import Component
from lifelong.errors import LifelongError, listed
from lifelong.evaluation.data import TaskData, check_study_size
from lifelong.evaluation.recipe import Recipe
from lifelong.tasks.file import open_tasks
from lifelong.tasks.stream import Stream
from lifelong.text.stored import read_vectors


def read_study_data(
    tasks: Path, representation: Component | None, vectors: Path | None
) -> tuple[TaskData, Stream, list[str]]:
    """The rows, the closed stream that names their tasks and columns, and all notes on them.

    `vectors` is the file of a pretrained encoder. Hashing is quick, and is done here.
    """
    with open_tasks(tasks) as stream:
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
