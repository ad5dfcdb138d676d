"""The claims and Table 1 of Rostami and Eaton (2018), and the studies that they apply to."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from lifelong.report.claims.verdicts import FACTOR, Claim, Inequality, Quantity
from lifelong.report.result import Result

PAPER = "Rostami and Eaton (2018)"
TEXT, TABLE = "Experimental Results", "Experimental Results, Table 1"

JUMPSTARTS = {
    "ella": 37.99,
    "colla line": 43.09,
    "colla complete": 46.05,
    "colla star": 42.09,
    "colla random": 44.78,
    "offline_colla": 61.71,
    "gomtl": 61.81,
}
"""Table 1, by each method's role in the paper. No result is computed from it."""

DATA = {"computer_survey": "the computer survey", "planted": "generated data, not the paper's,"}

SAME_SOLUTION = 0.02
"""Two methods reach the same solution if their final errors differ by less than this share."""


def is_on_the_survey(study: Result) -> bool:
    return _data(study) == "computer_survey"


def is_like_the_paper(study: Result) -> bool:
    """Whether agents learn from the paper's data, or from data that follow its model."""
    return _data(study) in DATA


def condition(study: Result) -> str:
    return f"on {DATA[_data(study)]} with {_agents(study)} agents"


def departures(study: Result) -> list[str]:
    """The ways in which such a study is too unlike the paper's to judge its claims."""
    agents, fraction = _agents(study), study.settings["train_fraction"]
    has_other_agents = is_on_the_survey(study) and not 10 <= agents <= 38
    found = {
        f"it has {agents} agents, where the paper has 19": has_other_agents,
        f"{fraction:.0%} of the rows train, where half do in the paper": abs(fraction - 0.5) > 0.1,
        "it does not split each task's rows": study.attributes.get("split", "rows") != "rows",
        "its metric is not RMSE": study.attributes["metric"] != "rmse",
        "every seed has the same split": study.attributes.get("same_split"),
    }
    return [words for words, applies in found.items() if applies]


def published_jumpstarts(study: Result) -> dict[str, float]:
    """The paper's figure for each of the study's methods that has one."""
    roles = _counterparts(study) if is_on_the_survey(study) else {}
    return {name: JUMPSTARTS[role] for role, name in roles.items()}


def network_claims(study: Result) -> list[Claim]:
    """All the claims, judged or not, if the study's settings are like the paper's."""
    if not is_like_the_paper(study) or departures(study):
        return []
    return [*_orderings(study), _same_solution(study), *_sizes(study)]


def _orderings(study: Result) -> list[Claim]:
    scores = dict(zip(study.entries, study["score"], strict=True))
    scores |= dict(zip(study["baseline"], study["baseline_score"], strict=True))
    errors = {n: Quantity(f"{study.label(n)}'s RMSE when learned", v) for n, v in scores.items()}

    def playing(*roles: str) -> list[str]:
        return [name for role, name in _counterparts(study).items() if role.startswith(roles)]

    def beats(statement: str, better: list[str], worse: list[str], needs: str) -> Claim:
        pairs = [(errors[a], errors[b]) for a, b in product(better, worse) if a != b]
        return Claim(statement, TABLE, [Inequality(*pair) for pair in pairs], needs)

    ella, colla, alone = playing("ella"), playing("colla"), _single_task(study)[:1]
    complete, line, star = (playing(f"colla {graph}") for graph in ("complete", "line", "star"))
    graphs, methods = "`colla` on those graphs", list(study.entries)
    return [
        beats("ELLA beats single-task learning", ella, alone, "`ella` and an `stl` baseline"),
        beats("CoLLA beats isolated ELLA agents", colla, ella, "`colla` and `ella`"),
        *(
            beats(f"{name} beats online CoLLA", playing(kind), colla, f"`{kind}` and `colla`")
            for kind, name in (("offline_colla", "offline CoLLA"), ("gomtl", "GO-MTL"))
        ),
        beats("GO-MTL is the upper bound of all methods", playing("gomtl"), methods, "`gomtl`"),
        beats("the complete graph beats the other graphs", complete, colla, graphs),
        beats("the line beats the star", line, star, graphs),
    ]


def _same_solution(study: Result) -> Claim:
    """The claim is about the limit: an ELLA that has seen every task, and the most rounds."""
    entries, finals = study.entries, dict(zip(study.entries, study["final_score"], strict=True))
    ella = [n for n, entry in entries.items() if entry["kind"] == "ella" and not entry["isolated"]]
    colla = [n for n, entry in entries.items() if entry["kind"] == "colla" and _reliable(entry)]
    inequalities, needs = [], "`colla`, and `ella` with `isolated: false`"
    if ella and colla:
        names = ella[0], max(colla, key=lambda name: _rounds(entries[name]))
        a, b = (Quantity(f"{study.label(name)}'s final RMSE", finals[name]) for name in names)
        relation = f"at most {SAME_SOLUTION:.0%} above"
        inequalities = [Inequality(*pair, 1 + SAME_SOLUTION, relation) for pair in ((a, b), (b, a))]
    return Claim("ELLA and CoLLA reach the same solution", TEXT, inequalities, needs)


def _sizes(study: Result) -> list[Claim]:
    claims = []
    for baseline, values in zip(study["baseline"], study["jumpstart_vs"], strict=True):
        measured = dict(zip(study.entries, values, strict=True))
        inequalities = [
            Inequality(
                Quantity("The published jumpstart", np.full_like(measured[name], published)),
                Quantity(f"that of {study.label(name)}", measured[name]),
                FACTOR,
                "at most twice",
            )
            for name, published in published_jumpstarts(study).items()
        ]
        if baseline in _single_task(study):
            statement = f"jumpstarts over {study.label(baseline)} are of the published size"
            claims.append(Claim(statement, TABLE, inequalities))
    needs = "the computer survey, with an `stl` baseline"
    unjudged = Claim("jumpstarts are of the published size", TABLE, [], needs)
    return [claim for claim in claims if claim.inequalities] or [unjudged]


def _counterparts(study: Result) -> dict[str, str]:
    """The study's name for each of the paper's methods that it has, by role.

    Among several CoLLA on one graph, that is the one with the fewest rounds, since graphs differ
    only before consensus.
    """
    found: dict[str, str] = {}
    for name, entry in sorted(study.entries.items(), key=lambda item: _rounds(item[1])):
        role = f"colla {entry['graph']}" if entry["kind"] == "colla" else entry["kind"]
        if role in JUMPSTARTS and entry.get("isolated", True) and _reliable(entry):
            found.setdefault(role, name)
    return found


def _agents(study: Result) -> int:
    return int(study.attributes.get("agents", study.settings["agents"]))


def _data(study: Result) -> str:
    """The kind of its dataset, if it has a network of agents."""
    return study.settings["dataset"]["kind"] if _agents(study) > 1 else ""


def _single_task(study: Result) -> list[str]:
    return [name for name, entry in study.settings["baselines"] if entry["kind"] == "stl"]


def _reliable(entry: Mapping[str, Any]) -> bool:
    return not entry.get("link_failure") and entry.get("awake", 1) == 1


def _rounds(entry: Mapping[str, Any]) -> int:
    return entry["rounds"] if entry["kind"] == "colla" else 0
