"""What each kind of regret means, and the table of a scenario's final regrets."""

from lifelong.report.intervals import estimate
from lifelong.report.ranking import BOLD, Ranking
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import about_seeds

REGRETS = {
    "meta_regret": Column(
        "meta_regret",
        "Meta-regret",
        "The algorithm's expected loss, summed over the tasks, less that of the one "
        "representation that is best in hindsight. Less is better.",
        interval=True,
    ),
    "regret": Column(
        "regret",
        "Regret per task",
        "The expected loss per task, less that of the best representation with the best "
        "predictor for each task. This is the expectation of equation 4.7 of Parul (2018). It "
        "includes the cost of learning within a task, which all algorithms share.",
        interval=True,
    ),
    "realised_regret": Column(
        "realised_regret",
        "Realised regret",
        "The meta-regret of the choices that were drawn in one play, in place of their "
        "expectation.",
        interval=True,
    ),
    "switching_regret": Column(
        "switching_regret",
        "Switching regret",
        "The meta-regret against the best sequence of representations that changes at most "
        "`switches` times.",
        interval=True,
    ),
}


def meaningful_regrets(scenario: Result) -> list[str]:
    """The regret per task is against the best linear predictor. That is no yardstick for a user's
    own learner, which need not be linear."""
    is_own_learner = ":" in (scenario.settings.get("learner") or {}).get("kind", "")
    return [n for n in REGRETS if n in scenario and not (n == "regret" and is_own_learner)]


def algorithm_table(scenario: Result) -> Table:
    """The final regrets, best first."""
    names = list(scenario.entries)
    finals = {name: scenario.final(name) for name in meaningful_regrets(scenario)}
    ranking = Ranking(names, finals["meta_regret"])
    rows: list[list[Cell]] = []
    for name in ranking.order:
        first, *others = (estimate(values[names.index(name)]) for values in finals.values())
        rows.append(
            [scenario.named(name), ranking.marked(name, first), ranking.behind(name), *others]
        )
    behind = Column(
        "behind_best",
        "Behind the best",
        "The difference in meta-regret, paired by seed. Its interval allows for the number of "
        "algorithms that are compared.",
        interval=True,
    )
    meta_regret, *other_columns = (REGRETS[name] for name in finals)
    return Table(
        [Column("algorithm", "Algorithm"), meta_regret, behind, *other_columns],
        rows,
        "Algorithms after the last task, best first",
        f"{about_seeds(scenario)} {BOLD}",
    )


def published_table(scenario: Result) -> Table:
    """With all its columns, the table would be wider than a page of a paper."""
    return algorithm_table(scenario).without("behind_best", "realised_regret")
