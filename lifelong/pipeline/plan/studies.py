"""The jobs of a study: each method on each seed's split, their gathering, and the model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lifelong.config.component import Component
from lifelong.config.experiment import Experiment
from lifelong.config.studies import Study
from lifelong.evaluation.recipe import is_linear
from lifelong.pipeline.job import Job
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.labels import labels_of
from lifelong.pipeline.plan.tasks import encode_job, tasks_job
from lifelong.pipeline.resources import Needs
from lifelong.tasks.splits import make_split
from lifelong.transfer.base import TransferMethod

FITS_OF_TUNING = 200
FITS_OF_SAVING = 15  # for the intervals and the columns' importance
FITS_OF_BOOTSTRAP = 80


def plan_study(plan: Plan, experiment: Experiment, name: str) -> None:
    study = experiment.studies[name]
    section, count = study.section, len(study.methods | study.baselines) * len(plan.seeds)
    chosen = section.model_dump(include={"metric", "model"}, exclude_none=True)
    if not study.candidates:
        chosen.pop("model", None)
    held_out = 4 * (len(study.methods) + 5) * study.size.rows
    inputs: dict[str, Any] = {"methods": transfer_jobs(plan, study, study.methods)}
    arguments: dict[str, Any] = {"split": section.split_settings()}
    if not study.has_many_classes:
        inputs["baselines"] = transfer_jobs(plan, study, study.baselines)
        inputs["alone"] = _runs(plan, study, "stl", study.alone)
        arguments |= {"listed_alone": study.listed_alone, "reference": section.reference}
    plan.published(
        "study",
        name,
        step="class_study" if study.has_many_classes else None,
        inputs=inputs,
        outputs={
            "gathered": f"transfer/{name}.nc",
            "predictions": f"transfer/{name}.predictions.csv",
        },
        arguments=arguments,
        settings={
            "agents": section.agents,
            **section.split_settings(),
            **chosen,
            **_text_arguments(study),
            "dataset": study.data.component,
            "methods": list(study.methods.items()),
            "baselines": list(study.baselines.items()),
        },
        labels=labels_of(section.label or name, study.baselines | study.methods),
        needs=Needs(2 + 0.05 * count + 5e-7 * held_out, 10 * count * study.size.tasks + held_out),
    )
    if study.candidates:
        _plan_model(plan, study)


def transfer_jobs(
    plan: Plan, study: Study, methods: Mapping[str, Component]
) -> dict[str, list[Job]]:
    """For each of these methods, a job for each seed."""
    return {name: _runs(plan, study, name, method) for name, method in methods.items()}


def _runs(plan: Plan, study: Study, name: str, method: Component) -> list[Job]:
    split = study.section.split_settings()
    arguments = {
        "method": method,
        "same_split": study.same_split,
        **split,
        **_fitting_arguments(study),
    }
    if hasattr(method.factory, "consensus_distances"):
        arguments["consensus_rounds"] = study.section.consensus_rounds
    needs = _needs(study, method, repeats=make_split(**split).most_folds)
    return [
        plan.cached(
            "transfer",
            [study.name, name],
            step="class_transfer" if study.has_many_classes else None,
            seed=seed,
            inputs=_data_inputs(plan, study, seed),
            arguments=arguments,
            needs=needs,
        )
        for seed in plan.seeds
    ]


def _plan_model(plan: Plan, study: Study) -> None:
    """Which candidate wins is not known yet, so coefficients are those of the best linear one."""
    name, fit = study.name, _fit_job(plan, study, study.candidates)
    outputs = {"model": f"models/{name}.nc", "importance": f"models/{name}.importance.csv"}
    plan.published("model", name, inputs={"fit": fit}, outputs=outputs, needs=Needs(5))
    if linear := {n: m for n, m in study.candidates.items() if is_linear(m.factory)}:
        fit = _fit_job(plan, study, linear)
        plan.published(
            "coefficients",
            name,
            inputs={"fit": fit},
            outputs={"table": f"models/{name}.csv"},
            arguments={"candidates": list(linear.items())},
            needs=_most_needed(study, linear),
        )


def _fit_job(plan: Plan, study: Study, candidates: Mapping[str, Component]) -> Job:
    """The best of the candidates, fitted to all rows. A single candidate needs no scores."""
    seed, rivals = plan.seeds[0], candidates if len(candidates) > 1 else {}
    job = plan.cached(
        "fit",
        [study.name],
        seed=seed,
        inputs={
            "runs": list(transfer_jobs(plan, study, rivals).values()),
            **_data_inputs(plan, study, seed),
        },
        arguments={
            "candidates": list(candidates.values()),
            **study.section.split_settings(),
            "keep_rows": study.section.keep_rows,
            **_fitting_arguments(study),
        },
        needs=_most_needed(study, candidates),
    )
    job.settings.pop("method", None)  # It came from the last of the runs, which may have lost.
    return job


def _data_inputs(plan: Plan, study: Study, seed: int) -> dict[str, Job]:
    """The tasks come last, so that the job records their settings of the dataset."""
    inputs = {}
    if study.representation and study.representation.kind == "encoder":
        inputs["vectors"] = encode_job(plan, study.data, study.representation)
    return inputs | {"tasks": tasks_job(plan, study.data, seed)}


def _fitting_arguments(study: Study) -> dict[str, Any]:
    return study.section.model_dump(include={"agents", "metric"}) | _text_arguments(study)


def _text_arguments(study: Study) -> dict[str, Component]:
    return {"representation": study.representation} if study.representation else {}


def _most_needed(study: Study, methods: Mapping[str, Component]) -> Needs:
    """To fit and save whichever of the methods is chosen."""
    each = []
    for method in methods.values():
        resamples = FITS_OF_BOOTSTRAP if is_linear(method.factory) else 0
        each.append(_needs(study, method, further_fits=FITS_OF_SAVING + resamples))
    return replace(max(each, key=lambda n: n.values), seconds=max(n.seconds for n in each))


def _needs(study: Study, method: Component, repeats: int = 1, further_fits: int = 0) -> Needs:
    estimate = method.factory.cost if method.is_built_in else TransferMethod.cost
    cost = estimate(study.size, method.parameters)
    is_tuned = getattr(method.factory, "grid", {}).keys() - method.parameters.keys()
    if study.has_many_classes:  # Tuning sees one task, and saving takes no further fit.
        return Needs(
            30 + cost.seconds * (2 if method.is_built_in else 100), cost.values, base_mb=600
        )
    fits = repeats * (FITS_OF_TUNING if is_tuned or not method.is_built_in else 1) + further_fits
    return Needs(10 + fits * cost.seconds, cost.values, base_mb=600)
