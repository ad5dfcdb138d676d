"""What the report says about the papers' claims."""

from collections.abc import Sequence

from lifelong.report.claims import network, thesis
from lifelong.report.claims.verdicts import NOT_JUDGED, UNDECIDED, VERDICTS, Claim
from lifelong.report.result import Result
from lifelong.report.sections import ITEM, Section
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import capitalised

CENTRED = (
    "Centring takes each task's least loss from all its losses (`centre_losses`). The thesis does "
    "not say that it does so, and `examples/literal.yaml` judges its claims on raw losses."
)
GENERATED = (
    "These verdicts are on generated data, which follow the paper's model. On the paper's own "
    "data, the computer survey, `examples/survey.yaml` judges every one of its claims, and there "
    "not all of them hold (`docs/reproduction.md`)."
)


def thesis_section(scenario: Result) -> Section:
    settings, algorithms = scenario.settings, scenario.entries
    if thesis.thesis_case(settings) is None or not algorithms:
        return Section()
    reasons = thesis.departures(settings) + [
        f"{scenario.label(name)} has a dropout or learning rate that the thesis does not use"
        for name, algorithm in algorithms.items()
        if thesis.unlike_the_thesis(algorithm)
    ]
    claims = thesis.thesis_claims(settings, algorithms, scenario.final("meta_regret"))
    found = _judged(thesis.PAPER, claims, f"with {thesis.condition(settings)}")
    if claims and settings.get("centre_losses", True):
        fragile = [
            f"The verdict that {claim.statement} depends on this reading: on the thesis's settings "
            "with raw losses, that claim does not hold."
            for claim in claims
            if claim.depends_on_the_reading
        ]
        found += Section(confidence=[CENTRED, *fragile])
    return found + _not_judged(thesis.PAPER, reasons)


def network_section(study: Result) -> Section:
    if not network.is_like_the_paper(study):
        return Section()
    found = _judged(network.PAPER, network.network_claims(study), network.condition(study))
    if found.answer and not network.is_on_the_survey(study):
        found += Section(confidence=[GENERATED])
    return found + _not_judged(network.PAPER, network.departures(study))


def _not_judged(paper: str, reasons: list[str]) -> Section:
    text = f"Claims of {paper} are judged only on settings like its own. Here {'; '.join(reasons)}."
    return Section(parts=[text] if reasons else [])


def _judged(paper: str, claims: Sequence[Claim], condition: str) -> Section:
    """The verdicts under their condition, and a table of what decided them."""
    if not claims:
        return Section()
    lines = [f"The claims of {paper}, {condition}:"]
    for verdict in (*reversed(VERDICTS), NOT_JUDGED):
        if statements := [claim.statement for claim in claims if claim.verdict == verdict]:
            because = ", for lack of the methods or the data" if verdict == NOT_JUDGED else ""
            lines.append(f"{capitalised(verdict)}{because}: {'; '.join(statements)}.")
    is_open = any(claim.verdict == UNDECIDED for claim in claims)
    advice = ["More seeds may settle the undecided claims."] if is_open else []
    return Section([ITEM.join(lines)], parts=[_table(paper, claims, condition)], advice=advice)


def _table(paper: str, claims: Sequence[Claim], condition: str) -> Table:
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
            f"{claim.verdict}, {condition}" if claim.inequalities else claim.verdict,
            f"{claim.weakest} Room to spare: {claim.weakest.room}."
            if claim.inequalities
            else f"It needs {claim.needs.replace('`', '')}. examples/survey.yaml judges it.",
        ]
        for claim in claims
    ]
    return Table(columns, rows, f"The claims of {paper}", prose=True)
