"""Table 1 of Rostami and Eaton (2018), to show beside the results. Nothing is computed from it."""

from typing import Any

from lifelong.report.result import Result, variant

JUMPSTARTS = {
    "ella": 37.99,
    "colla line": 43.09,
    "colla complete": 46.05,
    "colla star": 42.09,
    "colla random": 44.78,
    "offline_colla": 61.71,
    "gomtl": 61.81,
}


def counterparts(study: Result) -> dict[str, str]:
    """For the paper's setting, the study's name for each of the paper's methods that it has.

    Among several CoLLA on one graph, that is the one with the fewest rounds, since graphs differ
    only before consensus.
    """
    if study.settings["dataset"]["kind"] != "computer_survey" or study.settings["agents"] == 1:
        return {}
    found: dict[str, str] = {}
    for name, entry in sorted(study.entries.items(), key=lambda item: _rounds(item[1])):
        role = variant(entry)
        faulty = entry.get("link_failure") or entry.get("awake", 1) != 1
        if role in JUMPSTARTS and entry.get("isolated", True) and not faulty:
            found.setdefault(role, name)
    return found


def published_jumpstarts(study: Result) -> dict[str, float]:
    return {name: JUMPSTARTS[role] for role, name in counterparts(study).items()}


def _rounds(entry: dict[str, Any]) -> int:
    return entry["rounds"] if entry["kind"] == "colla" else 0
