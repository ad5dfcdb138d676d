"""Tables that the user's own rules make. Like `snakemake_internals`, this uses its internals.

A job's hash covers the content of its table, so the jobs cannot be named before the table is made.
Snakemake therefore executes twice: first only the jobs that lead to such tables, and then, with
the config planned again, all the others.
"""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lifelong.pipeline.director import Director
from lifelong.pipeline.snakemake_internals import around, executes, missing_internals_explained


def output_named(workflow: Any, path: str) -> str | None:
    """A file as the output of some rule spells it, or None if no rule makes it."""
    absolute = [os.path.normpath(path), os.path.realpath(path)]
    spellings = [*map(os.path.relpath, absolute), *absolute]
    return next((s for s in spellings if any(r.is_producer(s) for r in workflow.rules)), None)


@missing_internals_explained()
def directors_of(workflow: Any) -> list[Director]:
    """One for each config. The tables of all that join this list are made first."""
    if hasattr(workflow, "lifelong_directors"):
        return workflow.lifelong_directors
    directors = workflow.lifelong_directors = list[Director]()

    @around(workflow, "execute")
    @missing_internals_explained()
    def execute(original: Any, executor_plugin: Any, **settings: Any) -> None:
        workflow._executor_plugin = executor_plugin
        waiting = [director for director in directors if director.made_tables()]
        if waiting and executes(workflow):
            _make_tables(workflow, waiting, lambda: original(executor_plugin, **settings))
        original(executor_plugin, **settings)

    return directors


def _make_tables(workflow: Any, waiting: list[Director], execute: Callable[[], None]) -> None:
    """The user's `onstart` and `onsuccess` still run once, before and after all jobs."""
    tables = {table for director in waiting for table in director.made_tables()}
    build_dag, on_start, on_success = workflow._build_dag, workflow._onstart, workflow._onsuccess

    def build_up_to_tables() -> None:
        build_dag()
        _keep_only_jobs_for(workflow.dag, tables)

    def build_the_rest() -> None:
        _count_as_finished(workflow.dag, made)
        build_dag()

    for director in waiting:
        director.awaits_tables = True
    workflow._build_dag, workflow._onsuccess = build_up_to_tables, lambda log: None
    execute()
    made = {str(file) for job in workflow.dag.finished_jobs for file in job.output}
    workflow.scheduler = None
    for director in waiting:
        director.plan_again()
    workflow._build_dag, workflow._onsuccess = build_the_rest, on_success
    workflow._onstart = (lambda log: None) if made else on_start


def _keep_only_jobs_for(dag: Any, tables: set[str]) -> None:
    dag.cleanup()  # This applies the user's --until.
    dag.targetjobs = {job for job in dag.jobs if not tables.isdisjoint(job.output)}
    dag.targetfiles = tables  # Or one that is marked as temp() would be deleted at once.
    dag.cleanup()
    dag._len = len(dag._needrun)


def _count_as_finished(dag: Any, files: Iterable[str]) -> None:
    """No job runs twice, not even a forced one."""
    present = {file for file in files if Path(file).exists()}

    @around(dag, "update_needrun")
    async def update_needrun(original: Any, **keywords: Any) -> None:
        dag._finished |= {job for job in dag.jobs if job.output and present.issuperset(job.output)}
        await original(**keywords)
