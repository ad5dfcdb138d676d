"""What the report says about the papers' claims."""

from collections.abc import Sequence

import numpy as np

from lifelong.report.claims import network, thesis
from lifelong.report.claims.verdicts import Claim
from lifelong.report.result import Result
from lifelong.report.sections import Section
from lifelong.report.tables import Bold, Cell, Column, Table
from lifelong.report.words import capitalised, counted


def thesis_section(scenario: Result) -> Section:
    settings, algorithms = scenario.settings, scenario.entries
    if thesis.thesis_case(settings) is None:
        return Section()
    reasons = thesis.departures(settings) + [
        f"{scenario.label(name)} has a dropout or learning rate that the thesis does not use"
        for name, algorithm in algorithms.items()
        if thesis.unlike_the_thesis(algorithm)
    ]
    claims = thesis.thesis_claims(settings, algorithms, scenario.final("meta_regret"))
    return _judged(thesis.PAPER, claims) + _not_judged(thesis.PAPER, reasons)


def network_section(study: Result) -> Section:
    reasons = network.departures(study) if network.is_on_the_survey(study) else []
    return _judged(network.PAPER, network.network_claims(study)) + _not_judged(
        network.PAPER, reasons
    )


def _not_judged(paper: str, reasons: list[str]) -> Section:
    text = f"Claims of {paper} are judged only on settings like its own. Here {'; '.join(reasons)}."
    return Section(parts=[text] if reasons else [])


def _judged(paper: str, claims: Sequence[Claim]) -> Section:
    """The verdicts in a sentence each, and a table of what decided them."""
    if not claims:
        return Section()
    answer = [f"The claims of {paper} are judged as follows."]
    answer += [f"{capitalised(claim.verdict)}: {claim.statement}." for claim in claims]
    undecided = sum(claim.verdict == "undecided" for claim in claims)
    seeds = counted(np.size(claims[0].weakest.lesser.values), "seed")
    advice = f"With {seeds}, {counted(undecided, 'claim')} cannot be decided; add more seeds."
    return Section(answer, [advice] if undecided else [], parts=[_table(paper, claims)])


def _table(paper: str, claims: Sequence[Claim]) -> Table:
    columns = [
        Column("claim", "Claim"),
        Column(
            "verdict",
            "Verdict",
            "A claim holds if the 95% interval of the room to spare lies above zero, does not "
            "hold if it lies below zero, and is otherwise undecided.",
        ),
        Column(
            "compared",
            "What is compared",
            "The papers give no thresholds, so these are ours. The room to spare is how far the "
            "comparison is from failing, paired by seed. Where a claim needs several "
            "comparisons, the weakest is shown.",
        ),
    ]
    rows: list[list[Cell]] = [
        [
            f"{capitalised(claim.statement)} ({claim.source})",
            Bold(claim.verdict),
            f"{claim.weakest} Room to spare: {claim.weakest.room}.",
        ]
        for claim in claims
    ]
    return Table(columns, rows, f"The claims of {paper}", prose=True)
