"""What lifelong needs of Snakemake beyond its documented language. See also `snakemake_tables`.

Snakemake decides what to run from the dates of files. The plan knows better, from hashes, so
`attach` lets it decide for lifelong's own rules. A user's rules are left to Snakemake.

`tests/workflow/test_internals.py` names each internal that is used here, so that when a new
version of Snakemake changes one, the failing test says which. A run checks for itself that the
internals exist and that its hooks were called, and stops if not.
"""

import heapq
import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import snakemake
from tqdm import tqdm

from lifelong.errors import listed

if TYPE_CHECKING:
    from lifelong.pipeline.director import Director

TESTED_VERSION = "9.27"
OUTDATED = "Output files are altered, or come from other settings, inputs or code"
AFTERMATH = ("JobFailedError", "Exiting because a job", "At least one job did", "--keep-incomplete")
"""Parts of the lines that Snakemake adds after a failure, none of which gives its cause."""

Purpose = Literal["run", "report", "look"]
"""Why Snakemake wants the jobs. A dry run, `--summary` and `--dag` only look."""


def refuse_this_snakemake(finding: object) -> NoReturn:
    sys.exit(
        f"Error: lifelong cannot keep results current under Snakemake {snakemake.__version__} "
        f"({finding}). It works with {TESTED_VERSION}: pip install 'snakemake=={TESTED_VERSION}.*'"
    )


@contextmanager
def missing_internals_explained() -> Iterator[None]:
    try:
        yield
    except AttributeError as error:
        if "snakemake" not in repr(error.obj) + repr(type(error.obj)):
            raise
        refuse_this_snakemake(error)


def around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """A decorator that puts a hook in place of a method. Its first argument is that method."""
    return lambda hook: setattr(owner, name, partial(hook, getattr(owner, name)))


@dataclass(frozen=True)
class Invocation:
    """How the Snakefile is being read. `module` names the module that it is loaded as, if any."""

    is_main_process: bool
    config_files: list[Path]
    declared_config_files: list[Path]
    overrides: dict[str, Any]
    module: str | None
    module_has_config: bool
    module_moves_paths: bool
    uses_conda: bool
    rule_names: list[str]


@missing_internals_explained()
def invocation(workflow: Any) -> Invocation:
    modifier, paths = workflow.modifier, workflow.modifier.path_modifier
    return Invocation(
        is_main_process=workflow.is_main_process,
        config_files=list(map(Path, workflow.overwrite_configfiles)),
        declared_config_files=list(map(Path, workflow.configfiles)),
        overrides=dict(workflow.config_settings.config),
        module=modifier.namespace,
        module_has_config=modifier.skip_configfile,
        module_moves_paths=bool(paths.prefix or paths._prefix_replacements),
        uses_conda=any(m.name == "CONDA" for m in workflow.deployment_settings.deployment_method),
        rule_names=[rule.name for rule in workflow.rules],
    )


@dataclass(frozen=True)
class Scheduled:
    """A job of one of lifelong's rules, as Snakemake sees it."""

    inputs: list[str]
    outputs: list[str]
    log: Path
    is_forced: bool


@dataclass(frozen=True)
class Execution:
    """`is_direct` if jobs run on this machine in this environment, and not in conda or a container.

    `slots` is the limit on the resource `slot`, if the profile sets one.
    """

    jobs_at_once: int
    slots: int | None
    is_direct: bool
    shows_bar: bool


Choice = Callable[[list[Scheduled]], set[str]]
"""Picks the jobs that must run. A job is known by the path of its first output."""


class JobFailedError(Exception):
    """Tells Snakemake of a failure whose cause the run prints at its end."""


@missing_internals_explained()
def attach(workflow: Any, director: "Director", command: str, logs: Path) -> None:
    """Direct the rules that have this shell `command` and write their logs in this folder."""
    is_ours = partial(_is_ours, command, logs)
    is_reporting = False
    _follow_log(workflow, director, is_ours)

    @around(workflow, "execute")
    @missing_internals_explained()
    def execute(original: Any, *arguments: Any, **keywords: Any) -> None:
        try:
            original(*arguments, **keywords)
        finally:
            if director.run and workflow.scheduler and not director.has_started:
                refuse_this_snakemake("it did not call postprocess")

    @around(workflow, "create_report")
    def create_report(original: Any, *arguments: Any, **keywords: Any) -> None:
        nonlocal is_reporting
        is_reporting = True
        original(*arguments, **keywords)

    @around(workflow, "_build_dag")
    @missing_internals_explained()
    def build_dag(original: Any) -> None:
        purpose: Purpose = "report" if is_reporting else "run" if executes(workflow) else "look"
        director.prepare(purpose, execution := _execution(workflow))
        if purpose == "run":
            _announce_jobs(workflow.dag, director, is_ours)
        if director.run:
            # The scheduler makes this its handler of SIGTERM, and its own would wait for all jobs.
            stop: Any = signal.getsignal(signal.SIGTERM)
            snakemake.workflow.JobScheduler.exit_gracefully = stop
        if director.run and execution.is_direct:
            _quicken_scheduler(workflow, execution.jobs_at_once)
            for rule in filter(is_ours, workflow.rules):
                rule.run_func = partial(_launch, director)
        _direct_choice(workflow.dag, director.choose, is_ours)
        original()
        if not director.has_chosen:
            refuse_this_snakemake("it did not call update_needrun")
        if workflow.touch:
            _check_touch(workflow.dag, is_ours)


def _check_touch(dag: Any, is_ours: Callable[[Any], bool]) -> None:
    """It is allowed where it concerns the user's own rules, and only those."""
    rules = {job.rule for job in dag.needrun_jobs() if not job.rule.norun}
    if not rules or any(map(is_ours, rules)):
        sys.exit(
            "Error: --touch has no use for lifelong's files, which are current by their hashes "
            "and not by their dates. Run without it; only what has changed is computed."
        )


def executes(workflow: Any) -> bool:
    return bool(workflow.executor_plugin) and not (workflow.dryrun or workflow.touch)


def _execution(workflow: Any) -> Execution:
    limits, output = workflow.resource_settings, workflow.output_settings
    is_local = executes(workflow) and workflow.local_exec
    is_quiet = any(what.name in ("ALL", "PROGRESS") for what in output.quiet or ())
    return Execution(
        jobs_at_once=(limits.cores if is_local else limits.nodes) or limits.cores or 1,
        slots=workflow.global_resources.get("slot").value,
        is_direct=is_local and not workflow.deployment_settings.deployment_method,
        shows_bar=not (is_quiet or _shows_every_job(workflow)),
    )


def _shows_every_job(workflow: Any) -> bool:
    return workflow.output_settings.verbose or workflow.output_settings.printshellcmds


def direct_cluster_job(
    workflow: Any, choose: Choice, command: str, logs: Path, slots: int | None
) -> None:
    """In the Snakemake that a cluster job starts, run only our jobs that `choose` picks."""
    if slots:  # It is not told of this limit, and would ask for more CPUs than its job was given.
        workflow.register_resource("slot", slots)

    @around(workflow, "_build_dag")
    def build_dag(original: Any) -> None:
        _direct_choice(workflow.dag, choose, partial(_is_ours, command, logs))
        original()


def _is_ours(command: str, logs: Path, rule: Any) -> bool:
    return rule.shellcmd == command and Path(rule.log[0]).parent == logs


def _direct_choice(dag: Any, choose: Choice, is_ours: Callable[[Any], bool]) -> None:
    """Force the jobs that are chosen, and hide our other jobs from Snakemake's own choice."""
    forced_files = set(dag.forcefiles)
    decided: set[Any] = set()
    passed_over: set[Any] = set()

    def is_forced(job: Any) -> bool:
        by_rule = job.rule in dag.forcerules and job not in dag.omitforce
        return by_rule or not forced_files.isdisjoint(job.output)

    @around(dag, "update_needrun")
    async def update_needrun(original: Any, **keywords: Any) -> None:
        # After a user's checkpoint this is called again, and only new jobs need a decision.
        new = [job for job in dag.jobs if is_ours(job.rule) and job not in decided]
        decided.update(new)
        forced = set(dag.bfs(dag.depending, *filter(is_forced, dag.jobs)))
        # A job that the user names as the target must leave its file, even if no job reads it.
        forced |= {job for job in dag.targetjobs if not all(Path(f).exists() for f in job.output)}
        chosen = choose([_scheduled(job, job in forced) for job in new])
        dag.forcefiles.update(job.output[0] for job in new if str(job.output[0]) in chosen)
        passed_over.update(job for job in new if str(job.output[0]) not in chosen)

        hidden = passed_over - dag._finished
        dag._finished |= hidden
        await original(**keywords)
        # A user's rule that must make a table again may change all that follows from the table.
        makers = [job for job in dag.needrun_jobs() if not is_ours(job.rule)]
        dag._finished -= (after_tables := hidden & set(dag.bfs(dag.depending, *makers)))
        if after_tables:
            await original(**keywords)
        dag._finished -= hidden
        dag._len = len(dag._finished | dag._needrun)
        for job in filter(dag.needrun, decided - forced - passed_over):
            _give_true_reason(job, dag.reason(job))


def _give_true_reason(job: Any, reason: Any) -> None:
    """The user did not force this job, though that is how Snakemake was made to run it."""
    if missing := [file for file in job.output if not Path(file).exists()]:
        reason.forced = False
        reason.missing_output.update(missing)
    else:
        words = {"__str__": lambda _: OUTDATED, "get_names": lambda _: [OUTDATED.lower()]}
        reason.__class__ = type("Outdated", (type(reason),), {"__slots__": (), **words})


def _announce_jobs(dag: Any, director: "Director", is_ours: Callable[[Any], bool]) -> None:
    @around(dag, "postprocess")
    async def postprocess(original: Any, *arguments: Any, **keywords: Any) -> None:
        await original(*arguments, **keywords)
        director.start([_scheduled(job) for job in dag.needrun_jobs() if is_ours(job.rule)])


def _scheduled(job: Any, is_forced: bool = False) -> Scheduled:
    inputs, outputs = list(map(str, job.input)), list(map(str, job.output))
    return Scheduled(inputs, outputs, Path(job.log[0]), is_forced)


def _quicken_scheduler(workflow: Any, jobs_at_once: int) -> None:
    """Each pass of the scheduler weighs every job that is ready, which is slow with hundreds."""
    # The rate limit is meant for a cluster's queue, and each of its timers causes another pass.
    workflow.scheduling_settings.max_jobs_per_timespan = None

    @around(workflow, "_onstart")
    def start_with_shortlists(on_start: Any, log: Any) -> None:
        @around(workflow.scheduler, "job_selector")
        def select(original: Any, jobs: Any) -> Any:
            return original(heapq.nlargest(4 * jobs_at_once, jobs, key=workflow.dag.priority))

        on_start(log)


def _launch(director: "Director", *job: Any) -> None:
    """Stands in for the function that runs a rule's shell command."""
    _, output, _, _, threads, *_ = job
    if not (director.run and director.has_started and director.run.launch(str(output[0]), threads)):
        raise JobFailedError


def _follow_log(workflow: Any, director: "Director", is_ours: Callable[[Any], bool]) -> None:
    """Tell the run of finished jobs, and keep the routine of its jobs off the terminal.

    Snakemake's log file, and any logger plug-in, still get every message.
    """
    jobs: dict[int, Any] = {}

    def note(record: logging.LogRecord) -> bool:
        fields = vars(record)
        if director.run and fields.get("event") == "job_finished":
            if fields["job_id"] not in jobs:
                jobs.update((job.jobid, job) for job in workflow.dag.jobs)
            if is_ours((job := jobs[fields["job_id"]]).rule):
                director.run.advance(str(job.output[0]))
        return True

    def is_shown(record: logging.LogRecord) -> bool:
        fields = vars(record)
        event = fields.get("event")
        if not executes(workflow):
            return not record.getMessage().startswith("Assuming unrestricted")
        if event in ("job_info", "job_error", "group_error"):
            members = fields.get("job_error_info", [fields])
            rules = [workflow.get_rule(member["rule_name"]) for member in members]
            if not all(is_ours(rule) or rule.norun for rule in rules):
                return True
            if event == "group_error":
                logs = listed(fields["aux_logs"])
                tqdm.write(f"A group of {len(members)} jobs failed. See {logs}", sys.stderr)
            elif event == "job_error" and fields["rule_msg"]:  # It is what a cluster has said.
                tqdm.write(f"{fields['rule_msg'].strip()} See {listed(fields['log'])}", sys.stderr)
            return False
        if record.levelno == logging.INFO:
            news = "Terminating" if director.awaits_tables else "Nothing to be done"
            return record.getMessage().startswith(news)
        return not any(words in record.getMessage() for words in AFTERMATH)

    logger = logging.getLogger("snakemake.logging")
    logger.addFilter(note)
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler" and not _shows_every_job(workflow):
            handler.addFilter(is_shown)
