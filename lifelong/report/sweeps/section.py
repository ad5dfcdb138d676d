"""What a sweep found: how the result moves with each setting, and who is best where."""

from itertools import product
from typing import Any

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.intervals import estimate, growth_exponent, number
from lifelong.report.ranking import NEGLIGIBLE
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.sweeps import CURVES, tables
from lifelong.report.sweeps.settings import is_of_the_data, split_key
from lifelong.report.sweeps.values import Sweep
from lifelong.report.words import counted, joined, spelt

DOUBT = ", which may be chance"
MOST_TOLD = 5
"""The answer tells of this many entries, those that move most, and this many groups of points."""


def sweep_section(result: Result) -> Section:
    sweep = Sweep(result)
    answer = [_movement(sweep, axis) for axis, n in enumerate(sweep.values.shape[:-2]) if n > 1]
    parts: list[Part] = [CURVES, tables.sweep_table(result)]
    is_lone, tunes = len(sweep.names) == 1, not any(map(is_of_the_data, sweep.axes))
    answer += [] if is_lone else _best_entries(sweep)
    if sweep.comparator_moves and (is_lone or tunes):
        answer.append(
            f"The {sweep.measure} is measured against a comparator that can move with "
            f"{joined(_setting_names(sweep))}, so only the loss can rank the values."
        )
        answer += _best_point(Sweep(result, "loss"))
        parts.append(tables.sweep_table(result, "loss"))
    elif is_lone or (tunes and sweep.quantity == "loss"):
        answer += _best_point(sweep)
    if sweep.result.settings["growth"]:
        answer += _growth(sweep)
        parts.append(tables.growth_table(result))
    parts.append(tables.verdict_table(sweep))
    return Section(answer, [tables.about_seeds(sweep)], sweep.result.notes, parts)


def _movement(sweep: Sweep, axis: int) -> str:
    """How each entry's result moves with one setting, in the mean over any other setting."""
    settings, names = list(sweep.axes.values())[axis], _setting_names(sweep)
    values = np.moveaxis(sweep.independent(sweep.values), axis, 0)
    averaged = ""
    if len(names) > 1:
        averaged = f", in the mean over {names[1 - axis]}" if values.shape[1] > 1 else ""
        values = values.mean(axis=1)
    if is_ordered := all(type(setting) in (int, float) for setting in settings):
        values, settings = values[np.argsort(settings)], sorted(settings)
        opening = f"As {names[axis]} goes from {spelt(settings[0])} to {spelt(settings[-1])}"
    else:
        opening = f"Across {counted(len(settings), 'choice')} of {names[axis]}"
    told = np.argsort(-np.ptp(values.mean(axis=2), axis=0), kind="stable")[:MOST_TOLD]
    courses = [
        f"of {sweep.result.label(sweep.names[k])} {_course(settings, values[:, k], is_ordered)}"
        for k in told
    ]
    untold = len(sweep.names) - len(told)
    rest = f" The table has {counted(untold, f'more {sweep.entry}')}." if untold else ""
    if len(courses) > 1 and all(course.endswith(DOUBT) for course in courses):
        courses = [course.removesuffix(DOUBT) for course in courses]
        rest = f" Each of these changes may be chance.{rest}"
    return f"{opening}{averaged}, the {sweep.measure} {'; that '.join(courses)}.{rest}"


def _course(settings: list[Any], values: Floats, is_ordered: bool) -> str:
    """Words for one entry's values, as (setting, seed), that are true of their means."""
    means = values.mean(axis=1)
    least, most = means.min(), means.max()
    if most - least <= NEGLIGIBLE * np.abs(means).max():
        return f"stays {'at' if least == most else 'near'} {number(means.mean())}"
    steps, span = np.diff(means), f"from {number(means[0])} to {number(means[-1])}"
    if is_ordered and ((steps >= 0).all() or (steps <= 0).all()):
        words = f"{'rises' if means[-1] > means[0] else 'falls'} {span}"
    else:
        low, high = (
            f"{number(end)} at {joined([spelt(settings[k]) for k in np.flatnonzero(means == end)])}"
            for end in (least, most)
        )
        words = f"ranges from {low} up to {high}"
    # The ends were picked from all pairs of settings, and the interval allows for that.
    pairs = len(means) * (len(means) - 1) // 2
    gap = estimate(values[means.argmax()] - values[means.argmin()], comparisons=pairs)
    return words + DOUBT if gap.low <= 0 else words


def _best_entries(sweep: Sweep) -> list[str]:
    """Points that have the same outcome are told together."""
    outcomes: dict[str, list[str]] = {}
    for point, values in sweep.points():
        words = _outcome(sweep, values)
        outcomes.setdefault(words, []).append(_spelt_point(point))
    if len(outcomes) == 1:
        return [f"At every point, {words}"]
    told = sorted(outcomes, key=lambda words: -len(outcomes[words]))[:MOST_TOLD]
    names = joined(_setting_names(sweep))
    sentences = [f"With {names} at {joined(outcomes[w])}, {w}" for w in outcomes if w in told]
    untold = sum(len(points) for words, points in outcomes.items() if words not in told)
    return [*sentences, f"The table has {counted(untold, 'more point')}."] if untold else sentences


def _outcome(sweep: Sweep, values: Floats) -> str:
    """Who is best at one point, from its values as (entry, seed)."""
    ranking, label = tables.entry_ranking(sweep, values), sweep.result.label
    if not ranking.rivals:
        return ranking.in_words(label, _honour(sweep))
    if sweep.independent(values).shape[-1] == 1:  # There is no interval, so means must decide.
        best = [label(name) for name in sweep.names if name in ranking.level]
        return f"{joined(best)} {'are level, with' if best[1:] else 'has'} {_honour(sweep)}."
    if leaders := [label(name) for name in sweep.names if name in ranking.leaders]:
        return f"{joined(leaders)} are ahead of the rest, and it is open which of them is best."
    return f"no {sweep.entry} is clearly ahead."


def _best_point(sweep: Sweep) -> list[str]:
    """That of the entry whose own setting is swept, or else of the best among those that move."""
    points = [_spelt_point(point) for point in product(*sweep.axes.values())]
    if len(points) == 1:
        only = f"The {sweep.measure} at the only point is {number(sweep.values.mean())}."
        return [] if sweep.names[1:] else [only]
    costs = sweep.sign * sweep.values.mean(axis=-1).reshape(len(points), -1)
    owners = [owner for section, owner, _ in map(split_key, sweep.axes) if section == "algorithms"]
    is_other = [name not in owners for name in sweep.names]
    entry = int(np.lexsort([costs.min(axis=0), np.ptp(costs, axis=0) == 0, is_other])[0])
    honour = _honour(sweep)
    if sweep.names[1:]:
        honour += f" for {sweep.result.label(sweep.names[entry])}"
    words = tables.point_ranking(sweep, entry).in_words(lambda k: points[int(k)], honour)
    return [f"Among the values of {joined(_setting_names(sweep))}, {words}"]


def _growth(sweep: Sweep) -> list[str]:
    (sizes,), (name,) = sweep.axes.values(), _setting_names(sweep)
    fits = [
        f"{exponent} for {sweep.result.label(entry)}"
        for k, entry in enumerate(sweep.names)
        if (exponent := growth_exponent(sizes, sweep.independent(sweep.values[:, k])))
    ]
    return [f"The power of {name} that fits it best is {joined(fits)}."] if fits else []


def _honour(sweep: Sweep) -> str:
    return f"the {'least' if sweep.sign > 0 else 'greatest'} {sweep.measure}"


def _setting_names(sweep: Sweep) -> list[str]:
    return [f"the {label[0].lower()}{label[1:]}" for label in sweep.axis_labels()]


def _spelt_point(point: tuple[Any, ...]) -> str:
    return spelt(point[0]) if len(point) == 1 else f"({', '.join(map(spelt, point))})"
