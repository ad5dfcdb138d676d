"""The report: one HTML page that needs no other file."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from lifelong.report import rankings, sweep_tables
from lifelong.report.claims import FACTOR, Claim, network_claims, thesis_claims
from lifelong.report.result import Result
from lifelong.report.summary import about_intervals, answer
from lifelong.report.tables import Table

CAPTIONS = {
    "figures": "Regret against tasks. Dotted lines, if any, are the algorithms' upper bounds.",
    "figures/weights": "The weight that each algorithm gives each representation.",
    "transfer": "Test scores just after tasks are learned, and the gain on the baseline.",
    ".traffic": "Test scores against the numbers that agents send.",
    ".consensus": "The farthest agent's distance from the centralised dictionary.",
    "sweeps": "The final value at each point of the sweep.",
}


@dataclass(frozen=True)
class Section:
    kind: str
    result: Result
    tables: dict[str, Table]
    claims: list[Claim]
    lead: str = ""


def render_page(
    scenarios: list[Result],
    studies: list[Result],
    sweeps: list[Result],
    pictures: Mapping[str, Path],
    seeds: list[int],
    versions: Mapping[str, str],
) -> str:
    """`pictures` are PNG files, by their paths within the results folder."""

    def figures(section: Section) -> list[tuple[str, str]]:
        folder = {"Scenario": "figures", "Study": "transfer", "Sweep": "sweeps"}[section.kind]
        found = []
        for name, path in pictures.items():
            stem = Path(path.stem)
            if name.startswith(folder) and stem.stem == section.result.name:
                caption = CAPTIONS[stem.suffix or Path(name).parent.as_posix()]
                found.append((caption, base64.b64encode(path.read_bytes()).decode()))
        return found

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return environment.from_string(source).render(
        sections=[*map(_scenario, scenarios), *map(_study, studies), *map(_sweep, sweeps)],
        figures=figures,
        pretty=lambda settings: json.dumps(settings, indent=2, ensure_ascii=False),
        intervals=about_intervals(len(seeds)),
        factor=FACTOR,
        seeds=seeds,
        versions=versions,
    )


def _scenario(result: Result) -> Section:
    tables = {
        "Algorithms, best first": rankings.algorithm_ranking(result),
        "The best representations": rankings.representation_ranking(result),
    }
    claims = thesis_claims(result.settings, result.entries, result.final("meta_regret"))
    return Section("Scenario", result, tables, list(claims))


def _study(result: Result) -> Section:
    tables = {
        "Methods, best first": rankings.method_ranking(result),
        "Jumpstart table": rankings.jumpstart_table(result),
        "Tuned on training rows": rankings.tuning_table(result),
    }
    return Section("Study", result, tables, network_claims(result), answer(result))


def _sweep(result: Result) -> Section:
    tables = {"The thesis's claims at each point": sweep_tables.verdict_table(result)}
    if result.settings["growth"]:
        tables["Growth exponents"] = sweep_tables.growth_table(result)
    return Section("Sweep", result, tables | {"Values": sweep_tables.sweep_table(result)}, [])
