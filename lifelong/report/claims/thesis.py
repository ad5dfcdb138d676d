"""The claims of Parul (2018), and the settings on which it is fair to judge them."""

from collections.abc import Collection, Mapping
from typing import Any

from lifelong.arrays import Floats
from lifelong.report.claims.verdicts import FACTOR, Claim, Inequality, Quantity

PAPER = "Parul (2018)"
NAMES = {"ewa_ll": "EWA-LL", "ftl": "FTL", "ftl_dp": "FTL-DP"}
"""What the thesis calls its three algorithms."""

BETTER = ("is much better than", 1 / FACTOR, "at most half of")
SIMILAR = ("is almost as good as", FACTOR, "at most twice")
CLAIMS = {
    "drop_one": [
        ("ftl", BETTER, "ewa_ll", "section 5.3.1"),
        ("ftl_dp", BETTER, "ewa_ll", "section 5.4"),
        ("ftl_dp", SIMILAR, "ftl", "section 5.4"),
    ],
    "alternating": [
        ("ewa_ll", BETTER, "ftl", "section 5.3.2"),
        ("ftl_dp", SIMILAR, "ewa_ll", "section 5.4"),
    ],
}
DEPEND_ON_THE_READING = {
    ("drop_one", "ftl_dp", "ewa_ll"),
    ("alternating", "ftl_dp", "ewa_ll"),
}
"""By their case and their two algorithms, the claims that docs/reproduction.md finds to hold with
centred losses and to fail with raw ones."""

CASES = {"drop_one": "the easy case", "alternating": "the worst case"}

LIKE_THE_THESIS = {
    "tasks": (500, 10_000),
    "samples": (1_000, 100_000),
    "dimension": (10, 40),
    "noise": (0, 0.3),
}
"""The thesis has 1,000 tasks of 10,000 samples in 20 dimensions, and does not state the noise."""

LARGEST_LOSS = 4
"""Of a prediction and a target that both lie between -1 and 1."""

MODERATE_DROPOUT = (0.1, 0.7)
"""The thesis does not state its dropout, but no reading of it has one near 0 or 1."""

Settings = Mapping[str, Any]


def thesis_case(scenario: Settings) -> str | None:
    """The family of representations, if the scenario is of one of the thesis's two kinds."""
    families = [family["kind"] for family in scenario.get("representations") or []]
    linear = (scenario.get("dataset") or {}).get("kind") == "linear"
    is_alone = len(families) == 1 and not scenario.get("online_methods")
    return families[0] if linear and is_alone and families[0] in CLAIMS else None


def departures(scenario: Settings) -> list[str]:
    """The ways in which a scenario of the thesis's kind is too unlike it to judge its claims."""
    data = scenario["dataset"]
    found = [
        f"`{key}` is {data[key]:,}, outside {least:,} to {most:,}"
        for key, (least, most) in LIKE_THE_THESIS.items()
        if not least <= data[key] <= most
    ]
    others = {
        "the target has two classes": data.get("classification"),
        "tasks differ in size": data.get("min_samples"),
        "the weights have a low rank": data.get("rank"),
        "the learner is not online gradient descent": scenario["learner"]["kind"] != "ogd",
        "the loss is not the square loss": scenario.get("loss") not in (None, "square"),
        "`loss_bound` is far above any loss": (scenario.get("loss_bound") or 0) > LARGEST_LOSS,
        "only some losses are seen": scenario.get("feedback") == "bandit",
        "losses are seen late": scenario.get("delay"),
    }
    return found + [words for words, applies in others.items() if applies]


def condition(scenario: Settings) -> str:
    """The reading of the losses' scale, on which the verdicts depend."""
    losses = "centred losses" if scenario.get("centre_losses", True) else "raw losses"
    bound = scenario.get("loss_bound")
    return f"{losses} and {f'a loss bound of {bound:g}' if bound else 'no set loss bound'}"


def unlike_the_thesis(algorithm: Settings, swept: Collection[str] = ()) -> bool:
    """Whether one of the thesis's algorithms has settings that the thesis would not own.

    A sweep over the dropout asks where the claims hold, so there every dropout is judged.
    """
    least, most = MODERATE_DROPOUT
    if algorithm["kind"] == "ftl_dp":
        return "dropout" not in swept and not least <= algorithm["dropout"] <= most
    return algorithm["kind"] == "ewa_ll" and algorithm.get("learning_rate") is not None


def thesis_claims(
    scenario: Settings,
    algorithms: Mapping[str, Settings],
    regrets: Floats,
    swept: Collection[str] = (),
) -> list[Claim]:
    """The claims that can be judged, from the final meta-regrets as (algorithm, seed)."""
    case = thesis_case(scenario)
    if case is None or departures(scenario):
        return []
    measured: dict[str, Quantity] = {}
    for algorithm, values in zip(algorithms.values(), regrets, strict=True):
        if (kind := algorithm["kind"]) in NAMES and not unlike_the_thesis(algorithm, swept):
            measured.setdefault(kind, Quantity(f"{NAMES[kind]}'s final meta-regret", values))
    return [
        Claim(
            f"{NAMES[subject]} {comparison} {NAMES[other]} in {CASES[case]}",
            source,
            [Inequality(measured[subject], measured[other], factor, relation)],
            depends_on_the_reading=(case, subject, other) in DEPEND_ON_THE_READING,
        )
        for subject, (comparison, factor, relation), other, source in CLAIMS[case]
        if subject in measured and other in measured
    ]
