"""A whole run as chapters, one for each study, scenario and sweep.

The page and the summary are two ways of showing the same chapters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from lifelong.report.claims.section import network_section, thesis_section
from lifelong.report.classes.section import class_section, is_about_classes
from lifelong.report.feedback.section import feedback_section
from lifelong.report.forecasts import is_forecast
from lifelong.report.forecasts.section import forecast_section
from lifelong.report.models.section import ModelFiles
from lifelong.report.options import FigureOptions
from lifelong.report.outputs import Figure, declared
from lifelong.report.provenance import entries_table, settings_table
from lifelong.report.result import Result
from lifelong.report.scenarios.section import scenario_section
from lifelong.report.sections import REMARKS, Section
from lifelong.report.studies.section import study_section
from lifelong.report.sweeps.section import sweep_section
from lifelong.report.tables import Table
from lifelong.report.words import joined


@dataclass(frozen=True)
class Chapter:
    """`result` is the file that it is about."""

    title: str
    section: Section
    result: Result | None = None


def chapters(
    scenarios: Sequence[Path],
    studies: Sequence[Path],
    sweeps: Sequence[Path],
    models: Mapping[str, ModelFiles],
    options: FigureOptions | None = None,
) -> list[Chapter]:
    """From the gathered files, and the files of each study's saved model by the study's name."""
    read = partial(Result, options=options)
    regrets = list(map(read, scenarios))
    found = [
        _chapter("scenario", r, forecast_section(r))
        if is_forecast(r)
        else _chapter("scenario", r, scenario_section(r) + thesis_section(r))
        for r in regrets
    ]
    if feedback := feedback_section(regrets):
        found.append(Chapter("Partial feedback", feedback))
    for study in map(read, studies):
        files = models.get(study.name)
        if is_about_classes(study):
            section = class_section(study, files.command if files else None)
        else:
            section = study_section(study, files) + network_section(study)
        found.append(_chapter("study", study, section))
    found += [_chapter("sweep", r, sweep_section(r)) for r in map(read, sweeps)]
    found.sort(key=lambda chapter: not _comes_first(chapter.result))
    return _said_once(found)


def _chapter(kind: str, result: Result, section: Section) -> Chapter:
    """The first table that names the entries is followed by one that says what they are. Figures
    that the section has not placed come last."""
    figures = [f for f in declared(Figure) if f.of == kind and "{name}" in f.path]
    placed = {part.path for part in section.parts if isinstance(part, Figure)}
    unplaced = {figure.path: figure for figure in figures if figure.path not in placed}.values()
    parts = [*section.parts, *unplaced, settings_table(result)]
    first_table = next(k for k, part in enumerate(parts) if isinstance(part, Table))
    parts.insert(first_table + 1, entries_table(result))
    label = f" ({result.title})" if result.title != result.name else ""
    return Chapter(f"{kind.title()}: {result.name}{label}", replace(section, parts=parts), result)


def _said_once(found: list[Chapter]) -> list[Chapter]:
    """Remarks that several chapters make are taken from them, and made once after the last."""
    makers: dict[tuple[str, str], list[str]] = {}
    for chapter, kind in product(found, REMARKS):
        name = chapter.result.name if chapter.result else chapter.title
        for sentence in dict.fromkeys(getattr(chapter.section, kind)):
            makers.setdefault((kind, sentence), []).append(name)
    common: dict[str, Section] = {}
    for (kind, sentence), names in makers.items():
        if len(names) > 1:
            title = f"For {joined(list(dict.fromkeys(names)))}"
            getattr(common.setdefault(title, Section()), kind).append(sentence)

    def own(section: Section) -> Section:
        kept: Any = {k: [s for s in getattr(section, k) if not makers[k, s][1:]] for k in REMARKS}
        return replace(section, **kept)

    shared = [Chapter(title, section) for title, section in common.items()]
    return [replace(chapter, section=own(chapter.section)) for chapter in found] + shared


def _comes_first(result: Result | None) -> bool:
    """A study of the user's own table, or their forecasts, hold the answer that they ran for."""
    if result is None:
        return False
    is_own_study = "task_score" in result and result.settings["dataset"]["kind"] == "table"
    return is_own_study or is_forecast(result)
