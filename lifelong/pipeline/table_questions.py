"""Reading a user's tables before any job starts, so that a question about one costs no waiting."""

from collections.abc import Iterable

from lifelong.datasets.table import ForecastTable, Table
from lifelong.pipeline.job import Job, components_in
from lifelong.tables.file import TableFile

LARGEST_BYTES = 100_000_000  # a larger table may not fit where Snakemake runs, so its job asks


def ask_about_tables(due: Iterable[Job]) -> None:
    """Raise whatever error these jobs would meet in reading a table of rows or of forecasts.

    Only jobs that are due are looked at, so a rerun with nothing to do reads no table.
    """
    read = []
    for job in sorted(due, key=lambda job: job.label):
        is_reader = job.step in ("tasks", "given_forecasts")
        if not is_reader or job.arguments in read:
            continue
        read.append(job.arguments)  # Every seed reads the same rows.
        (component,) = components_in(job.arguments)
        if not (component.is_built_in and component.files):
            continue
        table = component.factory(**component.arguments)
        if isinstance(table, TableFile) and table.path.stat().st_size > LARGEST_BYTES:
            continue
        if isinstance(table, Table):
            table.load(seed=0)
        elif isinstance(table, ForecastTable):
            table.load(job.arguments["loss"]["quantile"])
