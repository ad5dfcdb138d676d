"""The jobs of a sweep: those of each of its points, and the gathering of their final values."""

from lifelong.config.experiment import Experiment
from lifelong.config.scenarios import Scenario
from lifelong.config.sweep_points import sweep_axes, sweep_points
from lifelong.errors import LifelongError
from lifelong.pipeline.job import leaves
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.labels import labels_of
from lifelong.pipeline.plan.scenarios import regret_jobs
from lifelong.pipeline.plan.studies import transfer_jobs
from lifelong.pipeline.resources import Needs


def plan_sweep(plan: Plan, experiment: Experiment, name: str) -> None:
    section, axes = experiment.config.sweeps[name], sweep_axes(experiment, name)
    subject, points, compared = str(section.scenario or section.study), [], []
    for point in sweep_points(experiment, name, axes):
        if section.scenario:
            _check_regret(section.quantity, point.scenarios[subject], f"sweeps.{name}.quantity")
            compared.append(point.scenarios[subject].algorithms)
            points.append(regret_jobs(plan, point, subject))
        else:
            compared.append(point.studies[subject].methods)
            points.append(transfer_jobs(plan, point.studies[subject], compared[-1]))
    entries = compared[0]
    if any(others.keys() != entries.keys() for others in compared):
        raise LifelongError(f"sweeps.{name}.over: every point must compare the same entries")
    # An entry whose kind is swept has no one published name, and goes by its own.
    steady = {n: e for n, e in entries.items() if all(c[n].kind == e.kind for c in compared)}
    if len(points) > 1 and all(jobs == points[0] for jobs in points):
        raise LifelongError(f"sweeps.{name}.over: these settings do not affect {subject!r}")
    jobs, quantity = list(leaves(points)), section.quantity
    plan.published(
        "sweep",
        name,
        inputs={"points": points},
        outputs={"gathered": f"sweeps/{name}.nc"},
        arguments={"axes": axes, "quantity": quantity, "of_study": section.scenario is None},
        settings={
            "subject": subject,
            "axes": list(axes.items()),
            "entries": list(entries.items()),
            "quantity": quantity,
            "growth": section.growth,
            "first_point": jobs[0].settings,
        },
        labels=labels_of(section.label or name, steady),
        needs=Needs(2 + 0.05 * len(jobs)),
    )


def _check_regret(quantity: str, scenario: Scenario, key: str) -> None:
    if quantity == "regret" and not scenario.learning:
        raise LifelongError(f"{key}: only a scenario that learns from a `dataset` has `regret`")
    if quantity == "switching_regret" and not scenario.section.switches:
        raise LifelongError(f"{key}: needs `switches` in the scenario {scenario.name!r}")
