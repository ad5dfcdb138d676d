"""Does sharing between the tasks help, and with which method? Final scores decide, over tasks."""

import math

from lifelong.report.intervals import Estimate
from lifelong.report.ranking import FEW_SEEDS, FEW_TASKS
from lifelong.report.sections import Section
from lifelong.report.studies.scores import ALONE, StudyScores
from lifelong.report.words import counted, is_or_are, joined, target_of, tasks_of


def advice(scores: StudyScores) -> Section:
    """Sharing is always judged against learning alone, whatever the baselines are."""
    sharing = [name for name in scores.candidates if scores.shares(name)]
    alone = [name for name in scores.candidates if not scores.shares(name)]
    if sharing and alone:
        found = _on_sharing(scores, sharing, scores.ranking(alone).best)
    else:
        missing = "learns each task alone" if sharing else "shares between tasks"
        found = Section([_best(scores), f"No method that {missing} was tried."])
    return found + Section(_against_reference(scores), _caveats(scores))


def _on_sharing(scores: StudyScores, sharing: list[str], alone: str) -> Section:
    best = scores.ranking(sharing).best
    gain = scores.gain(best, alone, comparisons=len(sharing))
    subject = f"Sharing between the {tasks_of(scores.study, len(scores.tasks))}"
    if gain.low > 0:
        verb = "raises" if scores.metric.higher_is_better else "lowers"
        answer = [f"{subject} {verb} {_measure(scores)} by {_percent(gain.mean)}.", _best(scores)]
    elif scores.ranking([alone, best]).best == best:
        answer = [
            f"{subject} does not clearly help with {_measure(scores)}.",
            f"{_as_configured(scores, best)} has the best score, but "
            f"{_as_configured(scores, alone)}, which learns each one alone, is level with it.",
        ]
    else:
        answer = [
            f"{subject} does not help with {_measure(scores)}.",
            f"Use {_as_configured(scores, alone)}, which learns each one alone.",
        ]
    compared = _compared(scores, gain, "learning each one alone")
    return Section(answer, [f"The best method that shares, {scores.label(best)}, {compared}."])


def _best(scores: StudyScores) -> str:
    best, *level = scores.ranking(scores.candidates).level
    if not level:
        return f"Use {_as_configured(scores, best)}, which is the best method."
    return (
        f"The best method is {_as_configured(scores, best)}, and "
        f"{is_or_are([_as_configured(scores, name) for name in level])} level with it."
    )


def _against_reference(scores: StudyScores) -> list[str]:
    reference = scores.study.attributes.get("reference")
    if not (reference and (others := scores.compared_with(reference))):
        return []
    best = scores.ranking(others).best
    gain = scores.gain(best, reference, len(others))
    compared = _compared(scores, gain, f"the reference, {scores.label(reference)}")
    return [f"{scores.label(best)} {compared}."]


def _caveats(scores: StudyScores) -> list[str]:
    tasks, seeds = len(scores.tasks), len(scores.study["seed"])
    sentences = []
    few, unsettled = tasks_of(scores.study, tasks), scores.ranking(scores.candidates).unsettled
    if unsettled:
        names = joined([scores.label(name) for name in unsettled])
        sentences.append(
            f"The {few} are too few to confirm the lead over {names}, though that lead is more "
            "than twofold."
        )
    elif tasks < FEW_TASKS:
        sentences.append(f"Only {few} could be compared: too few to show small differences.")
    if scores.same_split:
        sentences.append("Every seed has the same split, so there are no intervals over seeds.")
    elif seeds < FEW_SEEDS:
        sentences.append(
            f"The run has only {counted(seeds, 'seed')}: too few to average out the luck of the "
            "split. Add more."
        )
    return sentences


def _as_configured(scores: StudyScores, name: str) -> str:
    """The label and, unless that would repeat it or its brackets, the name in the config."""
    if name == ALONE:
        return "STL (`stl`) with its ridge tuned" if scores.lists_another_stl else "STL (`stl`)"
    label = scores.label(name)
    return label if label == name or label.endswith(")") else f"{label} (`{name}`)"


def _measure(scores: StudyScores) -> str:
    target = target_of(scores.study)
    if scores.metric.classification:
        return f"the {scores.metric.label}" + f" for {target}" * bool(target)
    return "the error" + f" in {target}" * bool(target)


def _compared(scores: StudyScores, gain: Estimate, other: str) -> str:
    """The rest of a sentence about a method that has this gain on the other."""
    if not abs(gain.mean) > 0:
        return f"is no better than {other}"
    if gain.mean < -100:
        return f"has {1 - gain.mean / 100:,.1f} times the error of {other}"
    words = f"is {_percent(abs(gain.mean))} {'better' if gain.mean > 0 else 'worse'} than {other}"
    if math.isnan(gain.low):
        return words
    most = gain.high if scores.metric.higher_is_better else min(gain.high, 100)  # of an error
    return (
        f"{words}; for other such tasks, expect an average gain between {_percent(gain.low)} and "
        f"{_percent(most)} (95% interval)"
    )


def _percent(value: float) -> str:
    """
    >>> _percent(17.2), _percent(3.14), _percent(-0.0123)
    ('17%', '3.1%', '-0.012%')
    """
    return f"{value:,.0f}%" if abs(value) >= 9.95 else f"{value:z.2g}%"
