"""What the report says about partial feedback: regret against the share of losses seen."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifelong.meta.regret import meta_regret
from lifelong.report.feedback import SHARE_SEEN
from lifelong.report.intervals import Estimate, estimate, number
from lifelong.report.result import Result
from lifelong.report.scenarios.tables import REGRETS
from lifelong.report.sections import Section
from lifelong.report.tables import Cell, Column, Table

SETTINGS_OF_PLAY = {
    "algorithms", "centre_losses", "delay", "draws", "feedback", "loss_bound", "switches",
}  # fmt: skip
"""Scenarios that differ in these alone have the same loss matrices."""


class Outcome(NamedTuple):
    """How one algorithm did in one scenario."""

    result: Result
    name: str
    share_seen: float
    regret: Estimate


def comparisons(results: Sequence[Result]) -> list[list[Outcome]]:
    """The outcomes on each set of loss matrices of which some algorithm saw only a part."""
    groups: dict[str, list[Outcome]] = {}
    for result in results:
        if "share_seen" not in result:  # It combines forecasts, or is a file of version 1.0.
            continue
        source = {k: v for k, v in result.settings.items() if k not in SETTINGS_OF_PLAY}
        played = zip(result.entries, result["share_seen"], result.final("meta_regret"), strict=True)
        groups.setdefault(json.dumps(source, sort_keys=True), []).extend(
            Outcome(result, name, shares.mean(), estimate(regrets))
            for name, shares, regrets in played
        )
    return [group for group in groups.values() if any(each.share_seen < 1 for each in group)]


def regret_at_random(result: Result) -> float:
    """The mean final meta-regret of choosing uniformly, which needs no loss at all."""
    regrets = []
    for seed in range(len(result["seed"])):
        losses = result.part("loss", seed)
        present = ~np.isnan(losses)
        regrets.append(meta_regret(present / present.sum(axis=1, keepdims=True), losses)[-1])
    return float(np.mean(regrets))


def feedback_section(results: Sequence[Result]) -> Section | None:
    """One section for all scenarios, or None if every algorithm saw every loss."""
    if not (groups := comparisons(results)):
        return None
    introduction = (
        "Finding a representation's loss on a task means running it there, which is the costly "
        "part. A bandit algorithm sees only the loss of the one that it chose, and with a delay "
        "any loss is seen some tasks late. Regret is always measured on all the losses."
    )
    return Section(
        answer=[_answer(group) for group in groups],
        parts=[introduction, _table(groups), SHARE_SEEN],
    )


def _feedback_words(outcome: Outcome) -> str:
    delay = outcome.result.settings["delay"]
    return outcome.result.settings["feedback"] + (f", delay {delay:,}" if delay else "")


def _answer(group: list[Outcome]) -> str:
    """The best of those that saw the most, and the best of those that saw markedly less."""
    most = max(outcome.share_seen for outcome in group)
    fewer = [o for o in group if o.share_seen < most]
    far_fewer = [o for o in fewer if o.share_seen <= most / 2]
    sentences = []
    for outcomes in filter(None, [far_fewer or fewer, [o for o in group if o.share_seen == most]]):
        best = min(outcomes, key=lambda outcome: outcome.regret.mean)
        sentences.append(
            f"Seeing {_percent(best.share_seen)} of the losses, the least meta-regret is "
            f"{best.regret} ({best.result.label(best.name)} in {best.result.title})."
        )
    at_random = number(regret_at_random(group[0].result))
    return " ".join([*sentences, f"Choosing at random has {at_random}."])


def _table(groups: list[list[Outcome]]) -> Table:
    columns = [
        Column("scenario", "Scenario"),
        Column(
            "feedback",
            "Feedback",
            "Full feedback shows every loss of a task, and bandit feedback only the chosen one, "
            "which is all that a bandit algorithm ever looks at. A delay is counted in tasks.",
        ),
        Column("algorithm", "Algorithm"),
        Column("share_seen", "Losses seen", "The share of all losses that it had seen by the end."),
        REGRETS["meta_regret"],
    ]
    rows: list[list[Cell]] = [
        [
            o.result.title,
            _feedback_words(o),
            o.result.named(o.name),
            _percent(o.share_seen),
            o.regret,
        ]
        for group in groups
        for o in sorted(group, key=lambda o: (-o.share_seen, o.regret.mean))
    ]
    return Table(
        columns, rows, "Regret against the share of losses seen", "Intervals are 95% over seeds."
    )


def _percent(share: float) -> str:
    """Three digits, or as many as show that a share is not the whole.

    >>> _percent(0.0997), _percent(0.99997), _percent(1)
    ('9.97%', '99.997%', '100%')
    """
    return f"{100 * share:.{3 if share < 0.999 else 7}g}%"
