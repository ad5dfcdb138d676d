"""Draw or read one seed's tasks."""

from pathlib import Path

from lifelong import netcdf
from lifelong.config.component import Component
from lifelong.datasets.yielded import Yielded, split_options
from lifelong.pipeline.provenance import Provenance
from lifelong.progress import Progress
from lifelong.seeding import generator
from lifelong.tasks.file import write_tasks


def run(
    *, dataset: Component, output: Path, seed: int, provenance: Provenance, progress: Progress
) -> None:
    if dataset.is_built_in:
        stream = dataset.factory(**dataset.arguments).load(seed)
        write_tasks(output, stream, provenance.attributes(), progress)
        return
    options, arguments = split_options(dataset.factory, dataset.arguments)
    tasks = dataset.factory(generator(seed, "stream"), **arguments)
    with netcdf.spool_for(output) as spool:
        stream = Yielded(**options).gather(dataset.kind, tasks, spool)
        write_tasks(output, stream, provenance.attributes(), progress)
