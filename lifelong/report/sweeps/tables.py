"""A sweep's values, growth exponents and verdicts."""

import copy
from typing import Any

import numpy as np

from lifelong.report import words
from lifelong.report.claims import thesis
from lifelong.report.intervals import growth_exponent
from lifelong.report.ranking import BOLD, FEW_SEEDS, Ranking
from lifelong.report.result import Result
from lifelong.report.scenarios.tables import REGRETS
from lifelong.report.sweeps.settings import split_key
from lifelong.report.sweeps.values import Sweep
from lifelong.report.tables import Cell, Column, Named, Table
from lifelong.report.words import capitalised, spelt


def values_table(result: Result) -> Table:
    """For a CSV file: a row for each point and entry."""
    sweep = Sweep(result)
    rows = [
        [*_cells(point), name, sweep.estimate(by_seed)]
        for point, values in sweep.points()
        for name, by_seed in zip(sweep.names, values, strict=True)
    ]
    columns = [*_columns(sweep), Column(sweep.axis), Column(sweep.quantity, interval=True)]
    return Table(columns, rows)


def sweep_table(result: Result, quantity: str = "") -> Table:
    """A row for each point. Entries compete within a row. A lone entry's points compete, if they
    are measured against the same thing."""
    sweep = Sweep(result, quantity)
    points, lone = list(sweep.points()), len(sweep.names) == 1 and not sweep.comparator_moves
    rows: list[list[Cell]] = []
    overall = point_ranking(sweep) if lone else None
    for k, (point, values) in enumerate(points):
        ranking = overall or entry_ranking(sweep, values)
        cells = [
            ranking.marked(str(k) if lone else name, sweep.estimate(by_seed))
            for name, by_seed in zip(sweep.names, values, strict=True)
        ]
        rows.append([*_cells(point), *cells])
    entries = [Column(name, sweep.result.label(name), interval=True) for name in sweep.names]
    note = (
        f"{meaning(sweep)} {about_seeds(sweep)} {'' if lone else 'Each row stands alone. '}{BOLD}"
    )
    title = f"{capitalised(sweep.measure)} at each point"
    return Table([*_columns(sweep), *entries], rows, title, note)


def entry_ranking(sweep: Sweep, values: Any) -> Ranking:
    """Of the entries at one point, from its values as (entry, seed)."""
    return Ranking(sweep.names, sweep.sign * sweep.independent(values))


def point_ranking(sweep: Sweep, entry: int = 0) -> Ranking:
    """Of one entry's points, each named by its place among them."""
    values = sweep.values[..., entry, :].reshape(-1, sweep.values.shape[-1])
    return Ranking([str(k) for k in range(len(values))], sweep.sign * sweep.independent(values))


def growth_table(result: Result) -> Table:
    sweep = Sweep(result)
    (sizes,), rows = sweep.axes.values(), []
    for k, name in enumerate(sweep.names):
        exponent = growth_exponent(sizes, sweep.independent(sweep.values[:, k]))
        note = "" if exponent else "no fit: some values are not positive"
        rows.append([sweep.result.named(name), exponent, note])
    exponent_meaning = (
        f"The slope of the {sweep.measure} against the setting, both on logarithmic scales: 0 is "
        "no growth, 0.5 growth like the square root, and 1 growth in proportion."
    )
    columns = [
        Column(sweep.entry, capitalised(sweep.entry)),
        Column("exponent", "Exponent", exponent_meaning, interval=True),
        Column("note", "Note"),
    ]
    return Table(columns, rows, "How fast it grows", about_seeds(sweep))


def verdict_table(sweep: Sweep) -> Table:
    """The thesis's claims at each point. It has no rows if they apply at none."""
    if sweep.quantity != "meta_regret" or not _sweeps_only_numbers(sweep):
        return Table([], [])
    verdicts, conditions, swept = [], [], [key.rpartition(".")[2] for key in sweep.axes]
    for point, values in sweep.points():
        scenario, algorithms = _settings_at(sweep, point)
        claims = thesis.thesis_claims(scenario, algorithms, values, swept)
        conditions.append(thesis.condition(scenario))
        verdicts.append((point, {f"{c.statement} ({c.source})": c.verdict for c in claims}))
    statements = list(dict.fromkeys(statement for _, found in verdicts for statement in found))
    rows = [
        [*_cells(point), *(found.get(statement, "not judged") for statement in statements)]
        for point, found in verdicts
    ]
    note = (
        '"Much better" is at most half the final meta-regret, and "almost as good" at most twice. '
        "A claim is undecided if its 95% interval, paired by seed, allows either answer. It is "
        "not judged where the settings are unlike the thesis's."
    )
    columns = [*_columns(sweep), *map(Column, statements)]
    if len(set(conditions)) == 1:
        note = f"The verdicts are for {conditions[0]}. {note}"
    else:
        columns.append(Column("condition", "Judged with"))
        rows = [[*row, words] for row, words in zip(rows, conditions, strict=True)]
    return Table(columns, rows if statements else [], f"The claims of {thesis.PAPER}", note)


def meaning(sweep: Sweep) -> str:
    if column := REGRETS.get(sweep.quantity):
        return f"{column}: {column.meaning}"
    better = "More" if sweep.sign < 0 else "Less"
    return f"{sweep.meaning} {better} is better."


def about_seeds(sweep: Sweep) -> str:
    seeds = sweep.values.shape[-1]
    if seeds == 1 or sweep.same_split:
        return words.about_seeds(sweep.result, sweep.same_split)
    if not np.ptp(sweep.values, axis=-1).any():
        return "Every seed gives the same values, so nothing says what other data would give."
    few = " They are too few to show small differences." if seeds < FEW_SEEDS else ""
    return words.about_seeds(sweep.result) + few


def _sweeps_only_numbers(sweep: Sweep) -> bool:
    """Any other value, but for true and false, may change the kind of data or of algorithm."""
    return not any(
        isinstance(value, str | list | dict) for values in sweep.axes.values() for value in values
    )


def _settings_at(sweep: Sweep, point: tuple[Any, ...]) -> tuple[Any, Any]:
    """The scenario's and the algorithms' settings at one point."""
    settings = sweep.result.settings
    scenario, algorithms = copy.deepcopy((settings["first_point"], sweep.result.entries))
    for (section, name, path), value in zip(map(split_key, sweep.axes), point, strict=True):
        owners = {"algorithms": algorithms.get(name), "datasets": scenario.get("dataset")}
        node = owners.get(section, scenario) or {}
        if len(path) == 1:  # The claims depend on no setting that lies deeper.
            node[path[0]] = value
    return scenario, algorithms


def _columns(sweep: Sweep) -> list[Column]:
    labelled = zip(sweep.axes, sweep.axis_labels(), strict=True)
    return [Column(key, label, f"In the config, this is {key}.") for key, label in labelled]


def _cells(point: tuple[Any, ...]) -> list[Cell]:
    """Settings keep all their digits, since two may differ only in the last."""
    return [Named(v if type(v) in (int, float) else spelt(v), spelt(v)) for v in point]
