"""What a scenario found: which algorithm chooses best among its representations."""

import numpy as np

from lifelong.report.intervals import estimate
from lifelong.report.ranking import FEW_SEEDS, Ranking
from lifelong.report.result import Result
from lifelong.report.scenarios import REGRET, WEIGHTS
from lifelong.report.scenarios.representations import representation_section
from lifelong.report.scenarios.tables import algorithm_table
from lifelong.report.sections import Section
from lifelong.report.words import about_seeds, counted, is_or_are, joined, tasks_of


def scenario_section(scenario: Result) -> Section:
    ranking = Ranking(list(scenario.entries), scenario.final("meta_regret"))
    table = algorithm_table(scenario)
    introduction = (
        "Tasks arrive one after another. Before each, an algorithm chooses one of the "
        "representations (ways of turning a row into features, or experts whose losses are given) "
        "from how they did on earlier tasks, and suffers that representation's loss."
    )
    found = Section(
        _answer(scenario, ranking),
        _confidence(scenario, ranking) + _about_plays(scenario),
        scenario.notes,
        [introduction, table, REGRET, WEIGHTS],
        table,
    )
    return found + representation_section(scenario)


def _answer(scenario: Result, ranking: Ranking) -> list[str]:
    choices = counted(len(scenario["representation"]), "representation")
    tasks = tasks_of(scenario, len(scenario["task"]))
    best, *level = map(scenario.label, ranking.level)
    regret = estimate(scenario.final("meta_regret")[list(scenario.entries).index(ranking.best)])
    verb = "is best at choosing" if len(ranking.order) > 1 else "chooses"
    ties = f"; {is_or_are(level)} level with it" if level else ""
    return [
        f"{best} {verb} among {choices} over {tasks}{ties}.",
        f"Its meta-regret, or total loss beyond that of the best representation, is {regret}.",
    ]


def _about_plays(scenario: Result) -> list[str]:
    """How the expected regret of a randomised algorithm was measured."""
    if "draws" not in scenario:
        return []
    plays = zip(scenario.entries, scenario["draws"], scenario["meta_regret_error"], strict=True)
    by_count: dict[int, list[str]] = {}
    for name, draws, errors in plays:
        if draws.max() > 1 or np.isnan(errors).any():
            by_count.setdefault(int(draws.max()), []).append(scenario.label(name))
    return [
        f"{is_or_are(labels)} randomised, and averaged over {count:,} plays of each seed."
        if count > 1
        else f"{is_or_are(labels)} randomised but played once for each seed; raise `draws`."
        for count, labels in by_count.items()
    ]


def _confidence(scenario: Result, ranking: Ranking) -> list[str]:
    seeds = len(scenario["seed"])
    if seeds == 1:
        return [about_seeds(scenario), "The order may be chance."]
    first, second = scenario.part("loss", slice(2), slice(1000))
    if np.array_equal(first, second, equal_nan=True):
        return [
            "Every seed has the same losses, so an interval shows only an algorithm's own "
            "randomness, and not what other data would give."
        ]
    sentences = [about_seeds(scenario)]
    if ranking.unsettled:
        names = joined([scenario.label(name) for name in ranking.unsettled])
        sentences.append(
            f"These seeds are too few to confirm the lead over {names}, though that lead is more "
            "than twofold; add more."
        )
    elif seeds < FEW_SEEDS:
        sentences.append("These seeds are too few to show small differences; add more.")
    return sentences
