"""The results of a whole run in a few lines."""

import numpy as np

from lifelong.report.intervals import estimate
from lifelong.report.rankings import REGRETS, algorithm_ranking, method_ranking, sign_of
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Table


def summary_table(scenarios: list[Result]) -> Table:
    columns = [q for q in REGRETS if q != "switching_regret" or any(q in s for s in scenarios)]
    rows: list[list[Cell]] = []
    for scenario in scenarios:
        finals = {name: scenario.final(name) for name in columns if name in scenario}
        for k, algorithm in enumerate(scenario.entries):
            cells = [estimate(finals[name][k]) if name in finals else None for name in columns]
            rows.append([scenario.name, algorithm, *cells])
    return Table(["scenario", "algorithm", *columns], rows, estimates=tuple(columns))


def summary_text(scenarios: list[Result], studies: list[Result]) -> str:
    parts = []
    for scenario in scenarios:
        ranking = algorithm_ranking(scenario)
        short = Table(ranking.columns[:3], [row[:3] for row in ranking.rows])
        parts.append([f"Scenario {scenario.name}, best first", short.text(), *_notes(scenario)])
    for study in studies:
        heading = f"Study {study.name}, best first"
        parts.append([heading, method_ranking(study).text(), f"  {answer(study)}", *_notes(study)])
    if results := scenarios + studies:
        parts.append([about_intervals(len(results[0]["seed"]))])
    return "\n\n".join(map("\n".join, parts or [["The config has no scenario or study."]])) + "\n"


def about_intervals(seeds: int) -> str:
    if seeds == 1:
        return "There is one seed, and so no intervals."
    return f"Brackets hold 95% intervals over {seeds} seeds; differences are paired by seed."


def answer(study: Result) -> str:
    """Does transfer help, and with which method?"""
    baseline, kinds = study["baseline"][0], [entry["kind"] for entry in study.entries.values()]
    rivals = [k for k, name in enumerate(study.entries) if name != baseline and kinds[k] != "stl"]
    if not rivals:
        return "No method that transfers was tried."
    costs = sign_of(study.attributes["metric"]) * study["score"].mean(axis=1)
    best = rivals[np.argmin(costs[rivals])]
    gain, name = estimate(study["jumpstart"][best]), study["method"][best]
    verdict = "helps" if gain.low > 0 else "does not help" if gain.high <= 0 else "is undecided"
    return f"Transfer {verdict}: the best method, {name}, gains {gain} % on {baseline}."


def _notes(result: Result) -> list[str]:
    return [f"  Note: {note}" for note in result.notes]
