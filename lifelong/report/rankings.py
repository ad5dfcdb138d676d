"""Who did best in a scenario or a study, and by how much. Differences are paired by seed."""

import json
from collections import Counter

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.intervals import estimate
from lifelong.report.published import published_jumpstarts
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Table

REGRETS = ("meta_regret", "regret", "realised_regret", "switching_regret")
MOST_REPRESENTATIONS = 25


def algorithm_ranking(scenario: Result) -> Table:
    finals = {name: scenario.final(name) for name in REGRETS if name in scenario}
    return _ranking("algorithm", list(scenario.entries), finals, sign=1)


def method_ranking(study: Result) -> Table:
    metric = study.attributes["metric"]
    columns = {metric: study["score"], "jumpstart %": study["jumpstart"]}
    return _ranking("method", list(study.entries), columns, sign=sign_of(metric))


def representation_ranking(scenario: Result) -> Table:
    """Mean task losses of the best representations, against the first one listed."""
    names, seeds = scenario["representation"], range(len(scenario["seed"]))
    means = np.array([scenario.part("loss", seed).mean(axis=0) for seed in seeds]).T
    order = np.argsort(means.mean(axis=1), kind="stable")[:MOST_REPRESENTATIONS]
    rows = [[names[k], estimate(means[k]), estimate(means[k] - means[0])] for k in order]
    return Table(["representation", "mean loss", f"less that of {names[0]}"], rows)


def jumpstart_table(study: Result) -> Table:
    values = {name: study[name] for name in ("score", "jumpstart")}
    others = zip(study["baseline"][1:], study["jumpstart_vs"][1:], strict=True)
    values |= {f"jumpstart_vs_{baseline}": against for baseline, against in others}
    values |= {name: study[name] for name in ("first_score", "final_score")}
    columns = ["method", "metric", *values, "numbers_sent"]
    sent, metric = study["numbers_sent"].mean(axis=1), study.attributes["metric"]
    rows: list[list[Cell]] = [
        [name, metric, *(estimate(by_seed[m]) for by_seed in values.values()), sent[m]]
        for m, name in enumerate(study.entries)
    ]
    if published := published_jumpstarts(study):
        columns.append("published_jumpstart")
        rows = [[*row, published.get(str(row[0]))] for row in rows]
    return Table(columns, rows, estimates=tuple(values))


def tuning_table(study: Result) -> Table:
    """Each tuned hyperparameter's values, the most frequent first, with their numbers of seeds."""
    rows: list[list[Cell]] = []
    for name, by_seed in zip(study.entries, study["tuned"], strict=True):
        choices = [json.loads(text) for text in by_seed]
        for parameter in choices[0]:
            counts = Counter(str(choice[parameter]) for choice in choices).most_common()
            rows.append([name, parameter, ", ".join(f"{value} ({n})" for value, n in counts)])
    return Table(["method", "hyperparameter", "chosen (seeds)"], rows)


def sign_of(metric: str) -> int:
    """The factor that makes less better."""
    return -1 if metric == "auc" else 1


def _ranking(what: str, names: list[str], columns: dict[str, Floats], sign: int) -> Table:
    """Ordered by the first column, whose values are (entry, seed) like the others'."""
    costs = sign * next(iter(columns.values()))
    order = np.argsort(costs.mean(axis=1), kind="stable")
    rows: list[list[Cell]] = []
    for k in order:
        first, *others = (estimate(values[k]) for values in columns.values())
        behind = None if k == order[0] else estimate(costs[k] - costs[order[0]])
        rows.append([names[k], first, behind, *others])
    heading, *headings = columns
    return Table([what, heading, "behind the best", *headings], rows)
