"""The jobs of a sweep: those of each of its points, and the gathering of their final values."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import asdict
from typing import Any, NamedTuple

from lifelong.config.component import Component
from lifelong.config.experiment import Experiment
from lifelong.config.scenarios import Scenario
from lifelong.config.sweep_points import sweep_axes, sweep_points
from lifelong.errors import LifelongError
from lifelong.pipeline.job import Job, leaves
from lifelong.pipeline.plan.graph import MAX_JOBS, Plan
from lifelong.pipeline.plan.labels import labels_of
from lifelong.pipeline.plan.losses import method_labels
from lifelong.pipeline.plan.scenarios import losses_jobs, losses_settings, regret_jobs
from lifelong.pipeline.plan.studies import transfer_jobs
from lifelong.pipeline.resources import Needs
from lifelong.report.scenarios import is_about_loss


class _Point(NamedTuple):
    """The algorithms or a study's methods, their `runs` by seed, and a scenario's losses."""

    entries: dict[str, Component]
    runs: dict[str, list[Job]]
    losses: list[list[Job]]
    settings: dict[str, Any]


def plan_sweep(plan: Plan, experiment: Experiment, name: str) -> None:
    section, axes = experiment.config.sweeps[name], sweep_axes(experiment, name)
    subject, key = str(section.scenario or section.study), f"sweeps.{name}"
    plan_point = _of_scenario if section.scenario else _of_study
    _check_size(plan, experiment, name, lambda trial, config: plan_point(trial, config, subject))
    configs = list(sweep_points(experiment, name, axes))
    scenarios = [config.scenarios[subject] for config in configs if section.scenario]
    if scenarios:
        quantity = section.quantity or (
            "loss" if _compares_columns(scenarios[0]) else "meta_regret"
        )
        for scenario in scenarios:
            _check_quantity(quantity, scenario, f"{key}.quantity")
    else:
        quantity = section.quantity or "score"
    points = [plan_point(plan, config, subject) for config in configs]
    first = points[0]
    if any(point.entries.keys() != first.entries.keys() for point in points):
        raise LifelongError(f"{key}.over: every point must compare the same entries")
    if points[1:] and all((p.runs, p.losses) == (first.runs, first.losses) for p in points):
        raise LifelongError(f"{key}.over: these settings do not affect {subject!r}")

    # A regret is against the best in hindsight, which differs with the losses and the switches.
    comparator_moves = any(point.losses != first.losses for point in points) or (
        quantity == "switching_regret" and len({s.section.switches for s in scenarios}) > 1
    )
    needs_losses = quantity == "loss" or comparator_moves
    with_columns = quantity == "loss" and _compares_columns(scenarios[0])
    inputs = [{"runs": p.runs, "losses": p.losses if needs_losses else []} for p in points]
    plan.published(
        "sweep",
        name,
        inputs={"points": inputs},
        outputs={"gathered": f"sweeps/{name}.nc"},
        arguments={
            "axes": axes,
            "quantity": quantity,
            "of_study": not scenarios,
            "namings": [s.learning.namings if s.learning else [None] for s in scenarios]
            if with_columns
            else None,
            "forecast_losses": [asdict(s.forecast_loss) for s in scenarios if s.forecast_loss],
        },
        settings={
            "subject": subject,
            "axes": list(axes.items()),
            "entries": list(first.entries.items()),
            "quantity": quantity,
            "growth": section.growth,
            "first_point": first.settings,
        },
        labels=_labels(section.label or name, points, scenarios),
        needs=Needs(2 + 0.05 * len(list(leaves(inputs))), _largest_matrix(points, needs_losses)),
    )


def _check_size(
    plan: Plan, experiment: Experiment, name: str, plan_point: Callable[[Plan, Experiment], _Point]
) -> None:
    """Count the jobs of one seed, so that a sweep of far too many is refused at once."""
    axes, seeds, trial = sweep_axes(experiment, name), len(plan.seeds), copy(plan)
    trial.seeds, trial.jobs, trial.producers = plan.seeds[:1], {}, {}
    points = math.prod(map(len, axes.values()))
    if seeds == 1 or points * seeds <= MAX_JOBS / 100:
        return  # It is quick to plan, and the plan itself refuses too many jobs.
    for config in sweep_points(experiment, name, axes):
        point = plan_point(trial, config)
        if point.losses and not point.losses[0][0].seeds:
            return  # Forecasts are combined once for all seeds.
        if seeds * sum(bool(job.seeds) for job in trial.jobs.values()) > MAX_JOBS:
            raise LifelongError(
                f"sweeps.{name}: {points:,} points with {seeds:,} seeds need more than "
                f"{MAX_JOBS:,} jobs; use fewer seeds or values"
            )


def _of_scenario(plan: Plan, config: Experiment, name: str) -> _Point:
    scenario = config.scenarios[name]
    runs, losses = regret_jobs(plan, config, name), losses_jobs(plan, scenario)
    settings = next(leaves(runs)).settings if runs else losses_settings(plan, scenario, losses[0])
    return _Point(scenario.algorithms, runs, losses, settings)


def _of_study(plan: Plan, config: Experiment, name: str) -> _Point:
    study = config.studies[name]
    runs = transfer_jobs(plan, study, study.methods)
    return _Point(study.methods, runs, [], next(leaves(runs)).settings)


def _compares_columns(scenario: Scenario) -> bool:
    """Whether its loss is that of each method or representation, beside that of any algorithms."""
    return is_about_loss(scenario) or not scenario.algorithms


def _labels(title: str, points: list[_Point], scenarios: list[Scenario]) -> dict[str, Any]:
    """An entry whose kind or label is swept has no one published name, and goes by its own."""
    steady = {
        name: entry
        for name, entry in points[0].entries.items()
        if all(point.entries[name].kind == entry.kind for point in points)
    }
    labels = labels_of(title, steady)
    if each := [method_labels(s.learning) for s in scenarios if s.learning]:
        labels["methods"] = {n: m for n, m in each[0].items() if all(e.get(n) == m for e in each)}
    return labels


def _largest_matrix(points: list[_Point], needs_losses: bool) -> float:
    """The values that the gathering holds at once, which are no more than one run's."""
    runs = [job for point in points if needs_losses for job in leaves(point.runs)]
    return max((job.needs.values for job in runs), default=0)


def _check_quantity(quantity: str, scenario: Scenario, key: str) -> None:
    if quantity != "loss" and not scenario.algorithms:
        raise LifelongError(f"{key}: with no `algorithms` there is no regret. Sweep the `loss`.")
    if quantity == "regret" and not scenario.learning:
        raise LifelongError(f"{key}: only a scenario that learns from a `dataset` has `regret`")
    if quantity == "regret" and scenario.learning and not scenario.learning.has_best_loss:
        raise LifelongError(
            f"{key}: `regret` is against the best linear predictor, which is no yardstick for "
            "whole `methods`. Sweep the `loss`."
        )
    if quantity == "switching_regret" and not scenario.section.switches:
        raise LifelongError(f"{key}: needs `switches` in the scenario {scenario.name!r}")
