"""A whole run as chapters, one for each study, scenario and sweep.

The page and the summary are two ways of showing the same chapters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lifelong.report.claims.section import network_section, thesis_section
from lifelong.report.feedback.section import feedback_section
from lifelong.report.forecasts.section import forecast_section
from lifelong.report.forecasts.series import is_forecast
from lifelong.report.outputs import Figure, declared
from lifelong.report.provenance import entries_table, settings_table
from lifelong.report.result import Result
from lifelong.report.scenarios.section import scenario_section
from lifelong.report.sections import Section
from lifelong.report.studies.section import study_section
from lifelong.report.sweeps.section import sweep_section
from lifelong.report.tables import Table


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
    coefficients: Mapping[str, Path],
) -> list[Chapter]:
    """From the gathered files, and the studies' tables of coefficients by the study's name."""
    regrets = list(map(Result, scenarios))
    found = [
        _chapter("scenario", r, forecast_section(r))
        if is_forecast(r)
        else _chapter("scenario", r, scenario_section(r) + thesis_section(r))
        for r in regrets
    ]
    if feedback := feedback_section(regrets):
        found.append(Chapter("Partial feedback", feedback))
    for study in map(Result, studies):
        section = study_section(study, coefficients.get(study.name)) + network_section(study)
        found.append(_chapter("study", study, section))
    found += [_chapter("sweep", r, sweep_section(r)) for r in map(Result, sweeps)]
    found.sort(key=lambda chapter: not _comes_first(chapter.result))
    return [_without_repeated_notes(chapter, found[:k]) for k, chapter in enumerate(found)]


def _chapter(kind: str, result: Result, section: Section) -> Chapter:
    """The first table that names the entries is followed by one that says what they are. Figures
    that the section has not placed come last."""
    figures = [f for f in declared(Figure) if f.of == kind and "{name}" in f.path]
    unplaced = [figure for figure in figures if figure not in section.parts]
    parts = [*section.parts, *unplaced, settings_table(result)]
    first_table = next(k for k, part in enumerate(parts) if isinstance(part, Table))
    parts.insert(first_table + 1, entries_table(result))
    return Chapter(f"{kind.title()}: {result.title}", replace(section, parts=parts), result)


def _without_repeated_notes(chapter: Chapter, earlier: Sequence[Chapter]) -> Chapter:
    """What was read from a dataset is said once, however many chapters use that dataset."""
    dataset = _dataset(chapter)
    said = {
        n for each in earlier if dataset and _dataset(each) == dataset for n in each.section.notes
    }
    notes = [note for note in chapter.section.notes if note not in said]
    return replace(chapter, section=replace(chapter.section, notes=notes))


def _dataset(chapter: Chapter) -> object:
    return chapter.result and chapter.result.settings.get("dataset")


def _comes_first(result: Result | None) -> bool:
    """A study of the user's own table, or their forecasts, hold the answer that they ran for."""
    if result is None:
        return False
    is_own_study = "task_score" in result and result.settings["dataset"]["kind"] == "table"
    return is_own_study or is_forecast(result)
