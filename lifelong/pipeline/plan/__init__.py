"""From a config to the jobs that it needs. Each module plans the rules of one file in workflow/."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifelong.config.experiment import Experiment
from lifelong.config.reading import GivenConfig, from_file
from lifelong.errors import LifelongError
from lifelong.pipeline.causes import explained, place_in_plug_in
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.report import plan_report
from lifelong.pipeline.plan.scenarios import plan_scenario
from lifelong.pipeline.plan.studies import plan_study
from lifelong.pipeline.plan.sweeps import plan_sweep


def make_plan(config: Path | GivenConfig, overrides: Mapping[str, Any] | None = None) -> Plan:
    """Check a config, and plan its jobs. Nothing is written."""
    given = from_file(config, overrides) if isinstance(config, Path) else config
    try:
        experiment = Experiment(given.keys, given.folder)
        top = experiment.config
        if not (top.scenarios or top.transfer):
            raise LifelongError(
                "there is nothing to run, since it has no `scenarios` and no `transfer`. A config "
                "file replaces the default one whole; to change single keys, use --config."
            )
        plan = Plan(Path(top.output).expanduser(), top.seeds, top.keep_tasks)
        for name in experiment.scenarios:
            plan_scenario(plan, experiment, name)
        for name in experiment.studies:
            plan_study(plan, experiment, name)
        for name in sorted(top.sweeps):
            plan_sweep(plan, experiment, name)
        plan_report(plan, experiment)
        _check_inputs_are_safe(plan)
    except Exception as error:
        if not (isinstance(error, LifelongError) or place_in_plug_in(error)):
            raise
        raise LifelongError(f"{given.name}: {explained(error)}") from None
    return plan


def _check_inputs_are_safe(plan: Plan) -> None:
    sources = {source.path for job in plan.jobs.values() for source in job.sources}
    read = {Path(path).resolve() for path in sources}
    for path, job in plan.producers.items():
        if job.stamp and Path(path).resolve() in read:
            raise LifelongError(f"output: the run would write over its own input, {path}")
