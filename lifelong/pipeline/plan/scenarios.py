"""The jobs of a scenario: its loss matrices, each algorithm's play on them, and their gathering."""

from dataclasses import asdict
from functools import partial
from typing import Any

from lifelong.config.algorithms import is_deterministic
from lifelong.config.component import Component
from lifelong.config.experiment import Experiment
from lifelong.config.scenarios import Scenario
from lifelong.errors import listed
from lifelong.meta.draws import count_draws
from lifelong.meta.plays import is_bandit
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.labels import labels_of
from lifelong.pipeline.plan.losses import learning_settings, losses_job, matrix_shape, method_labels
from lifelong.pipeline.resources import Needs

RECORDED_KEYS = {"loss_bound", "centre_losses", "switches", "feedback", "delay"}


def plan_scenario(plan: Plan, experiment: Experiment, name: str) -> None:
    scenario = experiment.scenarios[name]
    losses = losses_jobs(plan, scenario)
    regrets = _plays(plan, scenario, losses, experiment.config.draws)
    count, (tasks, representations) = len(regrets) * len(losses), _shape(scenario)
    recorded = {"gradient", "feedback", "delay"} if scenario.forecast_loss else RECORDED_KEYS
    learning = scenario.learning
    labels = labels_of(scenario.section.label or name, scenario.algorithms)
    if learning and learning.has_methods:
        labels["methods"] = method_labels(learning)
    gathered = plan.published(
        "scenario",
        name,
        inputs={"losses": losses, "regrets": regrets},
        outputs={"gathered": f"regret/{name}.nc"},
        arguments={"notes": _notes(scenario), "namings": learning.namings if learning else None},
        settings={
            **losses_settings(plan, scenario, losses[0]),
            **scenario.section.model_dump(include=recorded),
            **({"level": scenario.level} if scenario.level else {}),
            "draws": experiment.config.draws,
            "algorithms": list(scenario.algorithms.items()),
        },
        labels=labels,
        needs=Needs(
            seconds=2 + count * (0.01 + 1e-6 * tasks * representations),
            values=10 * tasks * (representations * len(losses) + count),
        ),
    )
    if scenario.forecast_loss:
        plan.published(
            "forecast_tables",
            name,
            inputs={"gathered": gathered},
            outputs={"rows": f"forecasts/{name}.csv", "scores": f"forecasts/{name}.scores.csv"},
            needs=Needs(5 + 1e-5 * tasks * count, gathered.needs.values),
        )
        plan.published(
            "panel_tables",
            name,
            inputs={"gathered": gathered},
            outputs={by: f"forecasts/{name}.{by}.csv" for by in ("series", "horizons")},
            needs=gathered.needs,
        )


def regret_jobs(plan: Plan, experiment: Experiment, name: str) -> dict[str, list[Job]]:
    """For each of a scenario's algorithms, a job for each seed. Forecasts have one for all."""
    scenario = experiment.scenarios[name]
    plays = _plays(plan, scenario, losses_jobs(plan, scenario), experiment.config.draws)
    repeats = len(plan.seeds) if scenario.forecast_loss else 1
    return {entry: jobs * repeats for entry, jobs in plays.items()}


def losses_jobs(plan: Plan, scenario: Scenario) -> list[list[Job]]:
    """For each seed, a job for each method or family of representations, or one for ready losses.

    No seed changes a table of forecasts, so it has one job in all.
    """
    name, data = scenario.name, scenario.data
    if learning := scenario.learning:
        return [
            [losses_job(plan, name, data, learning, entry, seed) for entry in learning.entries]
            for seed in plan.seeds
        ]
    job = partial(plan.cached, "losses", [name], needs=_one_pass(scenario))
    if scenario.forecast_loss:
        arguments = {"forecasts": data.component, "loss": asdict(scenario.forecast_loss)}
        return [[job(step="given_forecasts", seed=None, arguments=arguments)]]
    return [
        [job(step="given_losses", seed=seed, arguments={"losses": data.component})]
        for seed in plan.seeds
    ]


def losses_settings(plan: Plan, scenario: Scenario, jobs: list[Job]) -> dict[str, Any]:
    """The settings of one seed's loss matrix, whose columns these jobs make."""
    if not scenario.learning:
        return jobs[0].settings
    settings = learning_settings(plan, scenario.learning)
    return plan.describe({"dataset": scenario.data.component, **settings})


def _plays(
    plan: Plan, scenario: Scenario, losses: list[list[Job]], draws: int | None
) -> dict[str, list[Job]]:
    """For each algorithm, a job for each loss matrix."""
    jobs = {}
    for entry, algorithm in scenario.algorithms.items():
        # With no `draws` among its arguments, a change of that key leaves a result as it is.
        its_draws = None if is_deterministic(algorithm) else draws
        arguments = {"algorithm": algorithm, "draws": its_draws, **_shown(scenario, algorithm)}
        jobs[entry] = [
            plan.cached(
                "regret",
                [scenario.name, entry],
                seed=seed,
                step="combine" if scenario.forecast_loss else "regret",
                inputs={"losses": parts[0] if scenario.forecast_loss else parts},
                arguments=arguments,
                needs=_needs_of_play(scenario, algorithm, its_draws),
            )
            for seed, parts in zip(plan.seeds, losses, strict=False)
        ]
        if scenario.learning:  # A job inherits the settings of only its last input.
            settings = losses_settings(plan, scenario, losses[0]) | plan.describe(arguments)
            for job in jobs[entry]:
                job.settings.clear()
                job.settings.update(settings)
    return jobs


def _shown(scenario: Scenario, algorithm: Component) -> dict[str, Any]:
    """The arguments that say what an algorithm is shown of the losses, and when, and what
    it is compared with.
    """
    section = scenario.section
    shown: dict[str, Any] = {"delay": section.delay}
    if scenario.forecast_loss:
        loss = asdict(scenario.forecast_loss)
        return shown | {"loss": loss, "gradient": section.gradient, "level": scenario.level}
    shown["switches"] = section.switches
    if is_bandit(algorithm.factory) and section.centre_losses:
        # Centring would reveal the least loss, and a bound on centred losses bounds no others.
        return shown | {"centre_losses": False, "loss_bound": None}
    return shown | {"centre_losses": section.centre_losses, "loss_bound": section.loss_bound}


def _notes(scenario: Scenario) -> list[str]:
    if not scenario.left_out:
        return []
    return [
        f"Left out, since bandit feedback does not show every loss: {listed(scenario.left_out)}."
    ]


def _shape(scenario: Scenario) -> tuple[int, int]:
    """How many tasks and representations a scenario has. For a file, it is a rough guess."""
    if scenario.learning:
        return matrix_shape(scenario.data, scenario.learning)
    representations = getattr(scenario.data.source, "representations", 2)
    return max(1, scenario.data.source.size() // representations), representations


def _one_pass(scenario: Scenario) -> Needs:
    """The needs of a job that goes once through the loss matrix."""
    tasks, representations = _shape(scenario)
    losses = tasks * representations
    return Needs(5e-4 * tasks + 1e-6 * losses, 10 * losses, base_mb=300)


def _needs_of_play(scenario: Scenario, algorithm: Component, draws: int | None) -> Needs:
    """This also refuses too many draws, where the size and the need for them are both sure."""
    once, (tasks, representations) = _one_pass(scenario), _shape(scenario)
    if is_deterministic(algorithm):
        return once
    if draws is None or (algorithm.is_built_in and not scenario.data.component.files):
        draws = count_draws(draws, algorithm.factory, tasks, representations)
    each = 1e-7 * tasks * representations if algorithm.is_built_in else once.seconds
    return Needs(2 * once.seconds + draws * each, once.values, once.base_mb)
