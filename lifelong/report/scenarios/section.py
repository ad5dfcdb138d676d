"""What a scenario found: which algorithm chooses best, after which method has the least loss."""

from dataclasses import replace

import numpy as np

from lifelong.report.intervals import estimate
from lifelong.report.outputs import Figure
from lifelong.report.ranking import FEW_SEEDS, Ranking
from lifelong.report.result import Result
from lifelong.report.scenarios import LOSSES, REGRET, REGRET_OF_METHODS, WEIGHTS
from lifelong.report.scenarios.methods import methods_section
from lifelong.report.scenarios.representations import choices_table, representation_section
from lifelong.report.scenarios.tables import algorithm_table
from lifelong.report.sections import Part, Section
from lifelong.report.words import about_seeds, counted, is_or_are, tasks_of

META_REGRET = "Meta-regret is the total loss, less that of the best single representation."


def scenario_section(scenario: Result) -> Section:
    if not scenario.is_about_loss:
        choosing = _choosing(scenario) if scenario.entries else Section()
        columns = representation_section(scenario) + Section(parts=[LOSSES])
        return Section(notes=scenario.notes) + choosing + columns
    if not scenario.entries:
        return methods_section(scenario)
    choosing = _choosing(scenario, REGRET_OF_METHODS) + Section(parts=[choices_table(scenario)])
    return methods_section(scenario) + replace(choosing, confidence=_plays(scenario).confidence)


def _choosing(scenario: Result, figure: Figure = REGRET) -> Section:
    ranking = Ranking(list(scenario.entries), scenario.final("meta_regret"))
    table = algorithm_table(scenario)
    introduction = (
        "Tasks arrive one after another. Before each, an algorithm chooses one of the "
        "representations (ways of turning a row into features, or experts whose losses are given) "
        "from how they did on earlier tasks, and suffers that representation's loss."
    )
    parts: list[Part] = [introduction, table, figure, WEIGHTS]
    found = Section([_answer(scenario, ranking)], [], [META_REGRET], parts, table)
    return found + _seeds(scenario) + _plays(scenario)


def _answer(scenario: Result, ranking: Ranking) -> str:
    noun = "method" if scenario.methods else "representation"
    choices = counted(len(scenario["representation"]), noun)
    among = f"among {choices} over {tasks_of(scenario, len(scenario['task']))}"
    best, place = scenario.label(ranking.best), list(scenario.entries).index(ranking.best)
    regret = estimate(scenario.final("meta_regret")[place])
    if len(ranking.order) == 1:
        return f"{best} chooses {among}, with a meta-regret of {regret}."
    found = ranking.in_words(scenario.label, f"the least meta-regret ({regret})")
    return f"In choosing {among}, {found}"


def _plays(scenario: Result) -> Section:
    """How the expected regret of a randomised algorithm was measured."""
    if "draws" not in scenario:
        return Section()
    plays = zip(scenario.entries, scenario["draws"], scenario["meta_regret_error"], strict=True)
    by_count: dict[int, list[str]] = {}
    for name, draws, errors in plays:
        if draws.max() > 1 or np.isnan(errors).any():
            by_count.setdefault(int(draws.max()), []).append(scenario.label(name))
    confidence = [
        f"{is_or_are(labels)} randomised, and played {counted(count, 'time')} for each seed."
        for count, labels in by_count.items()
    ]
    advice = ["Raise `draws` to average out the luck of a single play."] if 1 in by_count else []
    return Section(confidence=confidence, advice=advice)


def _seeds(scenario: Result) -> Section:
    seeds, losses = len(scenario["seed"]), scenario.part("loss", slice(2), slice(1000))
    if seeds > 1 and np.array_equal(losses[0], losses[1], equal_nan=True):
        same = (
            "Every seed has the same losses, so an interval, and so chance, is only an algorithm's "
            "own randomness: nothing says what other data would give."
        )
        return Section(confidence=[same])
    advice = ["Add more seeds to show smaller differences."] if seeds < FEW_SEEDS else []
    return Section(confidence=[about_seeds(scenario)], advice=advice)
