"""The jobs that turn gathered results into tables, the summary and the report."""

import os
import shlex
from typing import Any

from lifelong.cache.syntax import PACKAGE
from lifelong.config.experiment import Experiment
from lifelong.config.studies import Study
from lifelong.pipeline.plan.graph import Plan
from lifelong.pipeline.plan.outputs import plan_figures, plan_tables, table_options
from lifelong.pipeline.resources import Needs
from lifelong.transfer.saving import needed_modules


def plan_report(plan: Plan, experiment: Experiment) -> None:
    scenarios, studies, sweeps = map(plan.of_rule, ("scenario", "study", "sweep"))
    gathered = {"scenarios": scenarios, "studies": studies, "sweeps": sweeps}
    needs = Needs(10, max((job.needs.values for job in scenarios + studies), default=0))
    models = {
        job.subject: _predict_command(experiment.studies[job.subject], job.outputs["model"])
        for job in plan.of_rule("model")
    }
    plan_tables(plan, experiment)
    plan.published(
        "summary",
        inputs=gathered | {"models": plan.of_rule("model")},
        outputs={"table": "summary.csv", "text": "summary.txt"},
        arguments={"predict_commands": models},
        needs=needs,
    )
    coefficients = {job.subject: job for job in plan.of_rule("coefficients")}
    importances = {job.subject: job.outputs["importance"] for job in plan.of_rule("model")}
    explaining = {"coefficients": coefficients, "importances": importances}
    pictures = plan_figures(plan, experiment)
    plan.published(
        "report",
        inputs=gathered | explaining | {"pictures": pictures},
        outputs={"page": "report.html"},
        arguments={
            "sources": _sources(experiment),
            "options": table_options(experiment),
            "predict_commands": models,
        },
        reads=[PACKAGE / "report" / name for name in ("page.html", "page.css", "page.js")],
        needs=needs,
    )


def _predict_command(study: Study, model: str) -> str:
    """It allows any outside code that the saved model may need, whichever candidate that is."""
    text_kind, needed = study.representation.kind if study.representation else "", []
    for method in study.candidates.values():
        modules = needed_modules(method.kind, method.parameters, text_kind)
        needed += [module.partition(".")[0] for module in modules]
        if not method.is_built_in:
            is_file = method.source.endswith(".py")
            needed.append(os.path.relpath(method.source) if is_file else method.source)
    flags = [word for code in sorted(set(needed) - {"sklearn"}) for word in ("--allow", code)]
    return shlex.join(
        ["lifelong", "predict", model, "new_rows.csv", "--to", "predictions.csv", *flags]
    )


def _sources(experiment: Experiment) -> list[list[str]]:
    """Each built-in kind of data in use, with what the first paragraph of its docstring says."""
    entries: list[Any] = [*experiment.scenarios.values(), *experiment.studies.values()]
    sources = {}
    for data in (entry.data.component for entry in entries):
        if data.is_built_in and not data.files:
            about = " ".join((data.factory.__doc__ or "").split("\n\n")[0].replace("`", "").split())
            address = getattr(data.factory, "address", getattr(data.load(), "FOLDER", None))
            origin = f"Fetched from {address}" if address else "It needs no download."
            sources[data.kind] = [data.kind, f"{about} {origin}"]
    return list(sources.values())
