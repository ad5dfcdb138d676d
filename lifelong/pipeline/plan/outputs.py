"""The jobs of the figures and tables that the report's subjects declare."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lifelong.cache.syntax import PACKAGE
from lifelong.config.experiment import Experiment
from lifelong.config.figures import check_colours, check_formulas, resolve_style
from lifelong.config.sections import unknown
from lifelong.errors import LifelongError
from lifelong.pipeline.job import Job, leaves
from lifelong.pipeline.plan.graph import Plan
from lifelong.report.options import FigureOptions
from lifelong.report.outputs import Figure, Output, TableFile, declared
from lifelong.report.scenarios import LOSSES


def plan_figures(plan: Plan, experiment: Experiment) -> dict[str, list[str]]:
    """Returns each figure's files, by its path in the results folder without the format."""
    section = experiment.config.figures
    files: dict[str, list[str]] = {}
    style = resolve_style(section.style, experiment.folder)
    options = section.model_dump(mode="json", include=set(vars(FigureOptions())))
    options["style"], limits = style and str(style), options["limits"]
    reads = [style] if isinstance(style, Path) else []
    plan.plug_in_files.update(reads)
    for figure in declared(Figure):
        if figure.switch and not getattr(section, figure.switch):
            continue
        for name, gathered in _sources(plan, experiment, figure):
            stem = figure.path.format(name=name)
            own = {panel: limits[panel] for panel in figure.panels if panel in limits}
            chosen = options | {"limits": own | {"": limits.get(stem, {})}}
            paths = [f"{stem}.{end}" for end in section.formats]
            if "png" not in section.formats:  # The page needs one.
                paths.append(f"cache/previews/{stem}.png")
            job = _job(plan, stem, figure, gathered, paths, reads, options=chosen)
            files[stem] = job.output_files
    _check_names(plan, experiment, list(files))
    return files


def plan_tables(plan: Plan, experiment: Experiment) -> None:
    """Where two kinds of entry have one name and share a folder, the later adds what it is."""
    kinds: dict[str, str] = {}
    options = table_options(experiment)
    for table in declared(TableFile):
        for name, gathered in _sources(plan, experiment, table):
            stem = table.path.format(name=name)
            if kinds.setdefault(stem.casefold(), table.of) != table.of:
                stem = f"{stem}.{table.of}"
            for path in (f"{stem}.{end}" for end in table.formats):
                _job(plan, path, table, gathered, [path], options=options)


def table_options(experiment: Experiment) -> dict[str, Any]:
    return experiment.config.figures.model_dump(include={"math", "table_width"})


def _entries(experiment: Experiment, output: Output) -> dict[str, Any]:
    """The config's entries for which an output is made."""
    kinds = {"scenario": experiment.scenarios, "study": experiment.studies}
    entries: Any = kinds.get(output.of, experiment.config.sweeps)
    return {name: entry for name, entry in entries.items() if output.when(entry)}


def _sources(plan: Plan, experiment: Experiment, output: Output) -> Iterator[tuple[str, Any]]:
    """Each name that the output's path takes, with the job or jobs that gather its results."""
    names, jobs = _entries(experiment, output), plan.of_rule(output.of)
    if "{name}" in output.path:
        yield from ((job.subject, job) for job in jobs if job.subject in names)
    elif names:
        yield "", jobs


def _job(
    plan: Plan,
    subject: str,
    output: Output,
    gathered: Job | list[Job],
    paths: list[str],
    reads: Sequence[Path] = (),
    **arguments: Any,
) -> Job:
    """The job's hash covers the module of the output's function, and all that it imports."""
    module = output.function.partition(":")[0].replace(".", "/")
    arguments |= {"function": f"lifelong.report.{output.function}", "caption": output.caption}
    needs = max((job.needs for job in leaves(gathered)), key=lambda needs: needs.values)
    step = "figure" if isinstance(output, Figure) else "table"
    source: dict[str, Any] = {"step": step, "inputs": {"gathered": gathered}}
    if output is LOSSES and isinstance(gathered, Job):
        source = _before_the_algorithms(gathered)
        arguments |= {"name": gathered.subject, "namings": gathered.arguments["namings"]}
    return plan.published(
        f"publish_{step}",
        subject,
        **source,
        outputs={"files": paths},
        arguments=arguments,
        reads=[PACKAGE / "report" / f"{module}.py", *reads],
        needs=replace(needs, seconds=5 + needs.seconds),
    )


def _before_the_algorithms(scenario: Job) -> dict[str, Any]:
    """What the figure of losses takes from a scenario. No algorithm has a part in it."""
    return {
        "step": "losses_figure",
        "inputs": {"losses": scenario.inputs["losses"]},
        "settings": {"online_methods": scenario.settings.get("online_methods", [])},
        "labels": scenario.labels | {"entries": {}},
    }


def _check_names(plan: Plan, experiment: Experiment, figures: list[str]) -> None:
    """An option for something that this config does not draw would be ignored in silence."""
    section = experiment.config.figures
    drawn = [
        panel
        for figure in declared(Figure)
        for panel, is_drawn in figure.panels.items()
        if any(map(is_drawn, _entries(experiment, figure).values()))
    ]
    for panel in section.panels or []:
        if panel not in drawn:
            raise LifelongError(
                f"figures.panels: no figure of this config has the panel {panel!r}, so it is an "
                + unknown("panel", panel, drawn)
            )
    for name in section.limits:
        if name not in (known := drawn + figures):
            raise LifelongError(f"figures.limits: {unknown('panel or figure', name, known)}")
    labels = [job.labels for job in plan.of_rule("scenario", "study", "sweep")]
    entries = [
        item for each in labels for item in (each["entries"] | each.get("methods", {})).items()
    ]
    check_colours(section.colours, {name for name, _ in entries})
    if section.math:
        for label in [each["title"] for each in labels] + [entry["label"] for _, entry in entries]:
            check_formulas(label)
