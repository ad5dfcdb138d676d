"""Each of Snakemake's internals that `snakemake_internals` uses, so that a failure names one."""

import inspect
import tomllib
from operator import attrgetter

import pytest
from snakemake.api import SnakemakeApi
from snakemake.dag import DAG
from snakemake.executors import local
from snakemake.logging import logger
from snakemake.scheduling.job_scheduler import JobScheduler
from snakemake.settings.types import OutputSettings, ResourceSettings
from snakemake.workflow import Workflow
from snakemake_interface_logger_plugins.common import LogEvent

from lifelong.pipeline.snakemake_internals import TESTED_VERSION
from tests.project import ROOT, SMALL, edited

ATTRIBUTES = {
    "workflow": """
        is_main_process overwrite_configfiles configfiles config_settings.config rules
        modifier.namespace modifier.skip_configfile modifier.path_modifier.prefix
        modifier.path_modifier._prefix_replacements deployment_settings.deployment_method
        resource_settings.nodes resource_settings.cores output_settings.verbose
        output_settings.printshellcmds output_settings.quiet executor_plugin dryrun touch local_exec
        scheduling_settings.max_jobs_per_timespan _build_dag _onstart create_report
        execute _executor_plugin _onsuccess get_rule scheduler.job_selector
        scheduler.exit_gracefully
        global_resources.get register_resource""",
    "dag": """
        jobs targetjobs forcefiles forcerules omitforce depending bfs priority needrun_jobs
        targetfiles cleanup finished_jobs needrun reason update_needrun postprocess
        _finished _needrun _len""",
    "job": "input output log jobid rule.name rule.shellcmd rule.log rule.norun rule.run_func "
    "rule.is_producer",
    "reason": "forced missing_output get_names",
}

BEHAVIOUR = {
    "a run builds its jobs in _build_dag": (Workflow.execute, "self._build_dag()"),
    "a report builds its jobs in _build_dag": (Workflow.create_report, "self._build_dag()"),
    "a run then calls postprocess": (Workflow.execute, "self.dag.postprocess("),
    "a run calls _onstart": (Workflow.execute, "self._onstart("),
    "the DAG chooses jobs in update_needrun": (DAG.init, "self.update_needrun("),
    "finished jobs are not chosen": (DAG.update_needrun, "if not self.finished(job)]"),
    "forcefiles force their jobs": (DAG.update_needrun, "self.forcefiles.isdisjoint(job.output)"),
    "the scheduler selects with job_selector": (
        JobScheduler.schedule,
        "self.job_selector(needrun)",
    ),
    "a finished job is logged by job_id": (JobScheduler._finish_jobs, "job_id=job.jobid"),
    "SIGTERM goes to exit_gracefully": (JobScheduler.__init__, "SIGTERM, self.exit_gracefully)"),
    "an exit cancels the jobs": (JobScheduler.schedule, "except (KeyboardInterrupt, SystemExit)"),
    "a local job calls run_func": (local.run_wrapper, "run = job_rule.run_func"),
    "run_func's arguments": (local.run_wrapper, "run(input,output,params,wildcards,threads,"),
}


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """Snakemake's objects after a dry run of a workflow that has nothing of lifelong in it."""
    folder = tmp_path_factory.mktemp("plain")
    (folder / "Snakefile").write_text('rule a:\n output: "a"\n log: "l"\n shell: "touch a"\n')
    with SnakemakeApi(OutputSettings()) as api:
        loaded = api.workflow(
            ResourceSettings(cores=1), snakefile=folder / "Snakefile", workdir=folder
        )
        loaded.dag().execute_workflow(executor="dryrun")
        workflow, handlers = loaded._workflow, [handler.name for handler in logger.handlers]
    (job,) = workflow.dag.jobs
    return {
        "workflow": workflow,
        "dag": workflow.dag,
        "job": job,
        "reason": workflow.dag.reason(job),
        "handlers": handlers,
    }


@pytest.mark.parametrize(
    "name", [f"{owner}.{name}" for owner, names in ATTRIBUTES.items() for name in names.split()]
)
def test_snakemake_still_has(objects, name):
    owner, *middle, last = name.split(".")
    holder = attrgetter(".".join(middle))(objects[owner]) if middle else objects[owner]
    assert hasattr(holder, last)


@pytest.mark.parametrize("behaviour", BEHAVIOUR)
def test_snakemake_still_works_so(behaviour):
    function, words = BEHAVIOUR[behaviour]
    assert "".join(words.split()) in "".join(inspect.getsource(function).split())


def test_the_terminals_log_handler_keeps_its_name(objects):
    assert "DefaultStreamHandler" in objects["handlers"]
    assert logger.name == "snakemake.logging"
    assert {"job_info", "job_error", "job_finished", "group_error"} <= set(LogEvent)


def test_only_the_tested_version_can_be_installed():
    major, minor = map(int, TESTED_VERSION.split("."))
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"snakemake>={major}.{minor},<{major}.{minor + 1}" in needed


# Each makes Snakemake call a method of its class, and so pass over the hook on the object.
BYPASS = """
from snakemake.cli import main
from snakemake.workflow import DAG, Workflow

def bypass(owner, name):
    method = getattr(owner, name)
    setattr(owner, name, property(lambda self: method.__get__(self), lambda self, hook: None))
"""


@pytest.mark.parametrize(
    "change",
    [
        "bypass(Workflow, '_build_dag')",
        "bypass(DAG, 'update_needrun')",
        "bypass(DAG, 'postprocess')",
        "del Workflow.create_report",
    ],
)
def test_a_snakemake_that_works_otherwise_is_refused(finished, change):
    finished.write(edited(SMALL, algorithms__ftl=None))
    script = f"{BYPASS}{change}\nmain()"
    finished.call([finished.python, "-c", script, *finished.command()[3:]], fails=True)
    assert f"It works with {TESTED_VERSION}" in finished.output
    assert "Traceback" not in finished.output
