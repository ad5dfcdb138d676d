"""The answer about loss: which whole method has the least, and what it gains on learning alone."""

import json
from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate, estimate, number
from lifelong.report.ranking import BOLD, FEW_SEEDS, NEGLIGIBLE, Ranking
from lifelong.report.result import Result
from lifelong.report.scenarios import LOSSES, METHODS
from lifelong.report.scenarios.representations import BEHIND, ERRORS, paired_measures
from lifelong.report.sections import Part, Section
from lifelong.report.tables import Cell, Column, Table
from lifelong.report.words import counted, is_or_are, joined, spelt, target_of, tasks_of

INTRODUCTION = (
    "Tasks arrive one after another, and their rows one at a time. Each method predicts a row "
    "before it sees the target, learns from it, and carries what it likes to the next task. A "
    "method with a grid runs all its candidates, and before each task follows the one that has "
    "done best so far, so its loss includes the cost of tuning."
)
METHOD = Column("method", "Method")
HINDSIGHT = Column(
    "hindsight_loss",
    "In hindsight",
    "The mean loss of the candidate that turned out best with each seed. It could not have been "
    "chosen in advance.",
)
EDGE = Column(
    "grid_edge",
    "Edge of the grid",
    "The settings for which, with most seeds, that candidate has the lowest or the highest value "
    "that was tried. A wider `grid` may do better.",
)


class Methods:
    """A scenario's columns of losses, compared on the same units. `alone` is the name of the one
    that carries nothing, if the scenario has it."""

    def __init__(self, scenario: Result) -> None:
        self.scenario, self.names = scenario, list(scenario["representation"])
        self.measures, self.units = paired_measures(scenario, _seeds_are_independent(scenario))
        self.losses = dict(zip(self.names, self.measures["loss"], strict=True))
        self.ranking = Ranking(self.names, self.measures["loss"])
        kinds = {name: entry["kind"] for name, entry in scenario.methods.items()}
        alone = [name for name in self.names if kinds.get(name) == "alone"]
        self.alone = "alone" if "alone" in alone else next(iter(alone), None)

    def gain(self, name: str) -> Estimate | None:
        """In percent of the loss of learning alone, with an interval that allows for the rest."""
        if self.alone in (None, name) or not (baseline := self.losses[str(self.alone)]).any():
            return None
        saved = 100 * (baseline - self.losses[name]) / baseline.mean()
        return estimate(saved, comparisons=len(self.names) - 1)

    @cached_property
    def hindsight(self) -> dict[str, float]:
        """For each method that has several candidates, the mean loss of the best."""
        if "hindsight_loss" not in self.scenario:
            return {}
        seeds = range(len(self.scenario["seed"]))
        means: Floats = np.mean([self.scenario.part("hindsight_loss", s).mean(0) for s in seeds], 0)
        found = zip(self.names, means, self.scenario["candidates"], strict=True)
        return {name: float(mean) for name, mean, candidates in found if candidates > 1}

    def edge(self, name: str) -> str:
        """Such as "lowest step", if the best candidate lies there with most seeds."""
        by_seed = self._by_seed("grid_edge", name)
        edges = Counter(edge for edges in by_seed for edge in edges.items())
        usual = [f"{end} {key}" for (key, end), count in edges.items() if 2 * count > len(by_seed)]
        return ", ".join(usual)

    def best_candidates(self, name: str) -> str:
        counts = Counter(map(_settings, self._by_seed("best_candidate", name))).most_common()
        if len(counts) == 1:
            return counts[0][0]
        return "; ".join(f"{settings} on {counted(count, 'seed')}" for settings, count in counts)

    def _by_seed(self, variable: str, name: str) -> list[dict]:
        return [json.loads(text) for text in self.scenario[variable][:, self.names.index(name)]]


def methods_section(scenario: Result) -> Section:
    methods = Methods(scenario)
    table = _loss_table(methods)
    parts: list[Part] = [INTRODUCTION, table, METHODS, _tuning_table(methods), LOSSES]
    is_unsure = methods.units == "seeds" and len(scenario["seed"]) < FEW_SEEDS
    return Section(
        answer=_answer(methods),
        confidence=[_about_intervals(methods)],
        advice=["Add more seeds to show smaller differences."] if is_unsure else [],
        notes=scenario.notes,
        parts=parts,
        ranking=table,
    )


def published_table(scenario: Result) -> Table:
    """The columns that a paper has room for. A star stands for the edge of a grid."""
    methods = Methods(scenario)
    table = _loss_table(methods).without(BEHIND.key, EDGE.key)
    if not (edges := {name: edge for name in methods.hindsight if (edge := methods.edge(name))}):
        return table
    rows = [
        [*row[:-1], f"{number(methods.hindsight[name])}*"] if name in edges else row
        for name, row in zip(methods.ranking.order, table.rows, strict=True)
    ]
    where = "; ".join(f"{scenario.column_label(name)}, {edge}" for name, edge in edges.items())
    note = f"{table.note} A star marks a best candidate at the edge of its grid: {where}."
    return replace(table, rows=rows, note=note)


def values_table(scenario: Result) -> Table:
    return _loss_table(Methods(scenario))


def _loss_table(methods: Methods) -> Table:
    scenario, ranking, order = methods.scenario, methods.ranking, methods.ranking.order
    meaning = (
        f"The {loss_words(scenario)}, averaged over each task's rows and then over the tasks. Less "
        "is better."
    )
    columns: dict[Column, list[Cell]] = {
        METHOD: [scenario.named_column(name) for name in order],
        Column("mean_loss", "Mean loss", meaning, interval=True): [
            ranking.marked(name, estimate(methods.losses[name])) for name in order
        ],
    }
    if methods.alone and len(order) > 1:
        meaning = (
            "How much less loss the method has, paired. The interval allows for "
            f"{counted(len(order) - 1, 'comparison')}."
        )
        heading = f"Gain on {scenario.column_label(methods.alone)} (%)"
        columns[Column("gain", heading, meaning, interval=True)] = list(map(methods.gain, order))
    if len(order) > 1:
        columns[BEHIND] = list(map(ranking.behind, order))
    if "error_rate" in methods.measures:
        errors = dict(zip(methods.names, 100 * methods.measures["error_rate"], strict=True))
        columns[ERRORS] = [estimate(errors[name]) for name in order]
    if methods.hindsight:
        columns[HINDSIGHT] = [methods.hindsight.get(name) for name in order]
        if any(edges := [methods.edge(name) for name in order]):
            columns[EDGE] = list(edges)
    return Table.of(columns, "Methods, best first", f"{_about_intervals(methods)} {BOLD}")


def _tuning_table(methods: Methods) -> Table:
    scenario = methods.scenario
    rows: list[list[Cell]] = [
        [
            scenario.named_column(name),
            int(scenario["candidates"][methods.names.index(name)]),
            methods.best_candidates(name),
        ]
        for name in methods.hindsight
    ]
    columns = [METHOD, Column("candidates", "Candidates"), Column("best", "The best in hindsight")]
    return Table(columns, rows, "Settings that were tuned")


def _answer(methods: Methods) -> list[str]:
    scenario, ranking = methods.scenario, methods.ranking
    label, least = scenario.column_label, number(methods.losses[ranking.best].mean())
    target = f" for {target_of(scenario)}" if target_of(scenario) else ""
    over = f"Over {tasks_of(scenario, len(scenario['task']))}"
    if len(methods.names) == 1:
        return [
            f"{over}, {label(ranking.best)} has a mean loss{target} of {least}.",
            *_errors(methods),
        ]
    best = f"{over}, {ranking.in_words(label, f'the least mean loss{target} ({least})')}"
    return [best, *_against_alone(methods), *_errors(methods)]


def _errors(methods: Methods) -> list[str]:
    """For classes, the share of errors of the best method, and of learning alone."""
    if "error_rate" not in methods.measures:
        return []
    shares = dict(zip(methods.names, methods.measures["error_rate"].mean(axis=1), strict=True))
    best = methods.ranking.best
    said = (
        f"{methods.scenario.column_label(best)} puts {shares[best]:.1%} of rows in the wrong class"
    )
    if methods.alone and methods.alone != best:
        said += f", and learning each task alone {shares[methods.alone]:.1%}"
    return [f"{said}."]


def _against_alone(methods: Methods) -> list[str]:
    """What the best method that carries something gains, and which methods do harm."""
    label = methods.scenario.column_label
    gains = {name: gain for name in methods.ranking.order if (gain := methods.gain(name))}
    if not gains:
        return []
    name, gain = next(iter(gains.items()))
    if gain.mean <= 100 * NEGLIGIBLE:
        return ["No other method does better than learning each task alone."]
    doubt = "" if gain.low > 0 else ", which may be chance"
    share = f"{gain.mean:.2g}" if gain.mean < 99 else number(gain.mean)
    said = [f"{label(name)} has {share}% less loss than learning each task alone{doubt}."]
    if worse := [label(name) for name, gain in gains.items() if gain.high < 0]:
        said.append(f"{is_or_are(worse)} worse than learning alone, by more than chance.")
    return [" ".join(said)]


def _about_intervals(methods: Methods) -> str:
    if methods.units == "seeds":
        seeds = counted(len(methods.scenario["seed"]), "seed")
        return f"Intervals (±) are 95% over {seeds}, each with a stream of its own."
    return f"Intervals (±) are 95% over the {methods.units}."


def loss_words(scenario: Result) -> str:
    """Such as "square loss", with the units of the target where they are not its own."""
    name = scenario.attributes.get("loss_name", "")
    is_scaled = scenario.attributes.get("standardized") and name in ("square", "absolute")
    return f"{name} loss{' on the standardised target' if is_scaled else ''}".strip()


def _seeds_are_independent(scenario: Result) -> bool:
    """Whether each seed drew a stream of its own. Seeds of real data meet the same tasks again."""
    names = scenario["task_name"]
    if len(names) < 2 or "task_column" in scenario.attributes or (names != names[0]).any():
        return False
    first, second = scenario.part("loss", slice(2))
    return bool((first != second).any(axis=0).all())


def _settings(candidate: dict) -> str:
    values = [number(v) if isinstance(v, float) else spelt(v) for v in candidate.values()]
    return joined([f"{key} {value}" for key, value in zip(candidate, values, strict=True)] or [""])
