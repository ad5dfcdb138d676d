"""The papers' claims, each as margins that are positive where it is true, and their verdicts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lifelong.arrays import Floats
from lifelong.report.intervals import Estimate, estimate
from lifelong.report.published import JUMPSTARTS, counterparts
from lifelong.report.result import Result

FACTOR = 2
"""What separates "much better" from "similar"."""

LABELS = {"ewa_ll": "EWA-LL", "ftl": "FTL", "ftl_dp": "FTL-DP"}

THESIS = {
    "drop_one": [
        ("ftl", "is much better than", "ewa_ll"),
        ("ftl_dp", "is much better than", "ewa_ll"),
        ("ftl_dp", "is almost as good as", "ftl"),
    ],
    "alternating": [
        ("ewa_ll", "is much better than", "ftl"),
        ("ftl_dp", "is almost as good as", "ewa_ll"),
    ],
}
"""Sections 5.3 and 5.4 of Parul (2018), by the scenario's representations."""


@dataclass(frozen=True)
class Claim:
    """Each margin has a value for each seed, and is named by how it is computed."""

    statement: str
    margins: Mapping[str, Floats]

    @property
    def weakest(self) -> tuple[str, Estimate]:
        """The margin that decides the verdict."""
        estimates = {name: estimate(values) for name, values in self.margins.items()}
        return min(estimates.items(), key=lambda item: (not item[1].high < 0, item[1].low))

    @property
    def verdict(self) -> str:
        _, margin = self.weakest
        return "holds" if margin.low > 0 else "does not hold" if margin.high < 0 else "undecided"


def thesis_claims(
    scenario: Mapping[str, Any], algorithms: Mapping[str, Mapping[str, Any]], regrets: Floats
) -> Iterator[Claim]:
    """From a scenario's settings and its final meta-regrets as (algorithm, seed)."""
    families = [family["kind"] for family in scenario.get("representations", [])]
    if scenario.get("dataset", {}).get("kind") != "linear" or len(families) != 1:
        return
    case = "easy" if families == ["drop_one"] else "worst"
    first: dict[str, tuple[str, Floats]] = {}
    for (name, entry), values in zip(algorithms.items(), regrets, strict=True):
        first.setdefault(entry["kind"], (name, values))
    for subject, relation, other in THESIS.get(families[0], []):
        if subject in first and other in first:
            (a, of_a), (b, of_b) = first[subject], first[other]
            if "much" in relation:
                margin = {f"{b} / {FACTOR} - {a}": of_b / FACTOR - of_a}
            else:
                margin = {f"{FACTOR} x {b} - {a}": FACTOR * of_b - of_a}
            yield Claim(f"In the {case} case, {LABELS[subject]} {relation} {LABELS[other]}", margin)


def network_claims(study: Result) -> list[Claim]:
    """Those claims of Rostami and Eaton (2018) that the study has the methods for."""
    found = counterparts(study)
    scores = dict(zip(study.entries, study["score"], strict=True))
    scores |= dict(zip(study["baseline"], study["baseline_score"], strict=True))

    def names(*roles: str) -> list[str]:
        return [name for role, name in found.items() if role.startswith(roles)]

    def beats(statement: str, better: list[str], worse: list[str]) -> Claim:
        pairs = [(a, b) for a in better for b in worse if a != b]
        return Claim(statement, {f"{b} - {a}": scores[b] - scores[a] for a, b in pairs})

    colla, central = names("colla"), names("offline_colla", "gomtl")
    claims = [
        beats("ELLA beats single-task learning", names("ella"), [study["baseline"][0]]),
        beats("CoLLA beats isolated ELLA agents", colla, names("ella")),
        beats("Offline CoLLA and GO-MTL beat online CoLLA", central, colla),
        beats("GO-MTL is the upper bound of all methods", names("gomtl"), list(study.entries)),
        beats("The complete graph beats the other graphs", names("colla complete"), colla),
        beats("The line beats the star", names("colla line"), names("colla star")),
    ]
    for baseline, values in zip(study["baseline"], study["jumpstart_vs"], strict=True):
        measured = dict(zip(study.entries, values, strict=True))
        margins = {
            f"{name} - {JUMPSTARTS[role]} / {FACTOR}": measured[name] - JUMPSTARTS[role] / FACTOR
            for role, name in found.items()
        }
        claims.append(Claim(f"Jumpstarts over {baseline} are of the published size", margins))
    return [claim for claim in claims if claim.margins]
