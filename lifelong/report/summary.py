"""The results of a whole run in a few lines."""

import textwrap

from lifelong.report.chapters import Chapter
from lifelong.report.escaping import one_line
from lifelong.report.intervals import estimate
from lifelong.report.result import Result
from lifelong.report.scenarios.tables import REGRETS, meaningful_regrets
from lifelong.report.sections import ITEM
from lifelong.report.tables import Cell, Column, Table

DETAILS = ("regret", "realised_regret", "behind_best", "grid_edge", "rows")
"""The columns of a ranking that the summary leaves to the page."""


def summary_csv(scenarios: list[Result]) -> str:
    """Every scenario's final regrets."""
    shown = [q for q in REGRETS if q != "switching_regret" or any(q in s for s in scenarios)]
    rows: list[list[Cell]] = []
    for scenario in scenarios:
        finals = {name: scenario.final(name) for name in meaningful_regrets(scenario)}
        for k, algorithm in enumerate(scenario.entries):
            cells = [estimate(finals[name][k]) if name in finals else None for name in shown]
            rows.append([scenario.name, algorithm, *cells])
    return Table(
        [Column("scenario"), Column("algorithm"), *map(REGRETS.__getitem__, shown)], rows
    ).csv()


def summary_text(chapters: list[Chapter]) -> str:
    """The sentences that open the page, and a short ranking under them."""
    return (
        "\n\n".join(
            map(_summary, chapters) if chapters else ["The config has no scenario or study."]
        )
        + "\n"
    )


def _summary(chapter: Chapter) -> str:
    section, ranking = chapter.section, chapter.section.ranking
    remarks = [f"{heading} {text}" for heading, text in section.remarks()]
    findings = ["\n  ".join(map(one_line, text.split(ITEM))) for text in section.answer]
    lines = [*findings, *map(one_line, remarks)]
    if ranking:
        lines.append(textwrap.indent(ranking.without(*DETAILS).text(), "  "))
    return f"{one_line(chapter.title)}\n" + textwrap.indent("\n".join(lines), "  ")
