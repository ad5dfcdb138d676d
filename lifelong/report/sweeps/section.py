"""What a sweep found: how the result depends on one or two settings."""

from collections import Counter
from itertools import product

from lifelong.report.intervals import growth_exponent
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.sweeps import CURVES, tables
from lifelong.report.sweeps.values import Sweep
from lifelong.report.words import counted, joined, spelt


def sweep_section(result: Result) -> Section:
    sweep = Sweep(result)
    settings = joined([label[0].lower() + label[1:] for label in sweep.axis_labels()])
    answer = [_best_point(sweep) if len(sweep.names) == 1 else _best_entries(sweep, settings)]
    parts: list[Part] = [CURVES, tables.sweep_table(result)]
    if sweep.result.settings["growth"]:
        answer += _growth(sweep, settings)
        parts.append(tables.growth_table(result))
    parts.append(tables.verdict_table(sweep))
    return Section(answer, [tables.about_seeds(sweep)], sweep.result.notes, parts)


def _best_entries(sweep: Sweep, settings: str) -> str:
    rankings = [tables.entry_ranking(sweep, values) for _, values in sweep.points()]
    wins = Counter(name for ranking in rankings for name in ranking.level)
    counts = [
        f"{sweep.result.label(name)} at {counted(n, 'point')}" for name, n in wins.most_common()
    ]
    return (
        f"The sweep varies the {settings} over {counted(len(rankings), 'point')}. Best in "
        f"{sweep.measure}, or level with the best: {joined(counts)}."
    )


def _best_point(sweep: Sweep) -> str:
    ranking = tables.point_ranking(sweep)
    point = list(product(*sweep.axes.values()))[int(ranking.best)]
    where = joined(
        [f"{k.split('.')[-1]} = {spelt(v)}" for k, v in zip(sweep.axes, point, strict=True)]
    )
    ties = len(ranking.level) - 1
    level = f", level with {counted(ties, 'other point')}" if ties else ""
    return f"{sweep.result.label(sweep.names[0])} has its best {sweep.measure} at {where}{level}."


def _growth(sweep: Sweep, settings: str) -> list[str]:
    (sizes,) = sweep.axes.values()
    fits = [
        f"{exponent} for {sweep.result.label(name)}"
        for k, name in enumerate(sweep.names)
        if (exponent := growth_exponent(sizes, sweep.independent(sweep.values[:, k])))
    ]
    return [f"It grows like the {settings} to the power {joined(fits)}."] if fits else []
