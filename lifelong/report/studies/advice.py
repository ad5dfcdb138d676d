"""Does sharing between the tasks help, and with which method? Final scores decide, over tasks."""

import math

from lifelong.report.intervals import Estimate
from lifelong.report.ranking import FEW_SEEDS, FEW_TASKS
from lifelong.report.sections import Section
from lifelong.report.studies.scores import ALONE, StudyScores
from lifelong.report.words import counted, target_of, tasks_of

SLIGHT_GAIN = 3  # percent


def advice(scores: StudyScores) -> Section:
    """Sharing is always judged against learning alone, whatever the baselines are."""
    found = _on_naive_forecasts(scores) + _on_sharing(scores) + _on_the_best(scores)
    found += _on_ignoring_tasks(scores) + _tested_times(scores)
    return found + _against_reference(scores) + _caveats(scores)


def _on_naive_forecasts(scores: StudyScores) -> Section:
    """A study split in time must first beat a forecast that needs no model."""
    if not scores.naive:
        return Section()
    best, naive = scores.ranking(scores.candidates).best, scores.ranking(scores.naive).best
    pair, forecast = scores.ranking_by_metric([naive, best]), scores.label(naive).lower()
    gain = scores.gain(*pair.order).mean
    doubt = ", though that may be chance" if pair.rivals else ""
    lead = f"has {_percent(gain)} less {_measure(scores)} than"
    if pair.best == best:
        said = f"{scores.label(best)} {lead} the best naive forecast, the {forecast}{doubt}."
        return Section(confidence=[said])
    found = f"{lead} {scores.label(best)}{doubt}" if gain > 0 else f"ties with {scores.label(best)}"
    return Section(
        [f"No method beats a naive forecast: the {forecast} {found}."],
        advice=["Do not prefer a model to the naive forecast until it does better here."],
    )


def _on_sharing(scores: StudyScores) -> Section:
    sharing = [name for name in scores.candidates if scores.shares(name)]
    separate = [name for name in scores.candidates if not scores.shares(name)]
    if not (sharing and separate):
        missing = "learns each task alone" if sharing else "shares between tasks"
        return Section([f"No method that {missing} was tried."])
    best, alone = scores.ranking(sharing).best, scores.ranking(separate).best
    gain, target = scores.gain(best, alone), target_of(scores.study)
    measure = f"the {_measure(scores)}"
    if target:
        measure += f" {'in' if _measure(scores) == 'error' else 'for'} {target}"
    if gain.low > 0:
        verb = "raises" if scores.metric.higher_is_better else "lowers"
        effect = f"{verb} {measure} by {_percent(gain.mean)}"
    else:
        effect = f"does not {'clearly help' if gain.mean > 0 else 'help'} with {measure}"
    effect += _unless_all_rows_disagree(scores, best, alone, gain)
    compared = _compared(scores, gain, "learning each one alone")
    return Section(
        [f"Sharing between the {tasks_of(scores.study, len(scores.study['task']))} {effect}."],
        [f"The best method that shares, {scores.label(best)}, {compared}."],
    )


def _unless_all_rows_disagree(scores: StudyScores, best: str, alone: str, gain: Estimate) -> str:
    """The end of the sentence on sharing, where all rows together tell against the tasks' mean."""
    if not scores.overall or not scores.overall[alone].mean():
        return ""
    change = 100 * (scores.overall[best].mean() / scores.overall[alone].mean() - 1)
    if not ((change < 0 and gain.mean < 0) or (change > 0 and gain.low > 0)):
        return ""
    return (
        f" in the mean over tasks, but over all held-out rows it "
        f"{'lowers' if change < 0 else 'raises'} the {scores.family.proper_metric.label} by "
        f"{_percent(abs(change))}"
    )


def _on_the_best(scores: StudyScores) -> Section:
    if len(scores.candidates) == 1:
        return Section()
    ranking = scores.ranking_by_metric(scores.candidates)
    honour = f"the {'highest' if scores.metric.higher_is_better else 'least'} {_measure(scores)}"
    if scores.naive:
        honour += " of the methods"
    if (best := scores.ranking(scores.candidates).best) == ranking.best:
        return Section([ranking.in_words(lambda name: _as_configured(scores, name), honour)])
    said = (
        f"{_as_configured(scores, best)} predicts best: it has the least "
        f"{scores.family.proper_metric.label} over all held-out rows."
    )
    other = (
        f"The mean of the tasks' {scores.metric.label} favours {scores.label(ranking.best)}, but "
        "it does not decide, since biased predictions can do well by it."
    )
    return Section([said], [other])


def _on_ignoring_tasks(scores: StudyScores) -> Section:
    """Sharing can help merely by giving more rows to one model, which needs no tasks at all."""
    blind = [name for name in scores.candidates if scores.ignores_tasks(name)]
    told = [name for name in scores.candidates if name not in blind]
    if not (blind and told) or scores.study.attributes.get("shots") == 0:
        return Section()
    pooled, best = scores.ranking(blind).best, scores.ranking(told).best
    gain = scores.gain(best, pooled)
    if gain.low > 0 or gain.mean > SLIGHT_GAIN:
        return Section()
    column = scores.study.attributes.get("task_column", "task")
    said = (
        f"Knowing the {column} adds nothing for these methods: {scores.label(pooled)}, which "
        f"ignores it, does {'about' if gain.mean > 0 else 'at least'} as well as any that uses it."
    )
    return Section([said])


def _tested_times(scores: StudyScores) -> Section:
    attributes = scores.study.attributes
    if "first_tested" not in attributes:
        return Section()
    first, last = attributes["first_tested"], attributes["last_tested"]
    span = f"is {first}" if first == last else f"runs from {first} to {last}"
    said = f"In the tested rows, {attributes['time_column']} {span}."
    return Section(confidence=[f"{said} Each was predicted from earlier rows."])


def _against_reference(scores: StudyScores) -> Section:
    reference = scores.study.attributes.get("reference")
    if not (reference and (others := scores.compared_with(reference))):
        return Section()
    best = scores.ranking(others).best
    other = f"the reference, {scores.label(reference)}"
    compared = _compared(scores, scores.gain(best, reference), other)
    return Section(confidence=[f"{scores.label(best)} {compared}."])


def _caveats(scores: StudyScores) -> Section:
    tasks, seeds, section = len(scores.tasks), len(scores.study["seed"]), Section()
    if tasks < FEW_TASKS:
        few = tasks_of(scores.study, tasks)
        section.confidence.append(f"Only {few} could be compared: too few to show small gains.")
    if seeds < FEW_SEEDS and not scores.same_split:
        section.advice.append(
            f"Add seeds: with {counted(seeds, 'seed')}, the luck of the split is not averaged out."
        )
    return section


def _as_configured(scores: StudyScores, name: str) -> str:
    """The label and, where that does not show it, the name in the config."""
    if name == ALONE:
        return "STL with its ridge tuned" if scores.lists_another_stl else "STL"
    label = scores.label(name)
    return label if label.lower() == name.lower() or label.endswith(")") else f"{label} (`{name}`)"


def _measure(scores: StudyScores) -> str:
    return "error" if scores.metric.has_units else scores.metric.label


def _compared(scores: StudyScores, gain: Estimate, other: str) -> str:
    """The rest of a sentence about a method that has this gain on the other."""
    if not abs(gain.mean) > 0:
        return f"is no better than {other}"
    if gain.mean < -100:
        return f"has {1 - gain.mean / 100:,.1f} times the {_measure(scores)} of {other}"
    size = gain if gain.mean > 0 else Estimate(-gain.mean, -gain.high, -gain.low)
    words = f"is {size}% {'better' if gain.mean > 0 else 'worse'} than {other}"
    tasks = tasks_of(scores.study, len(scores.tasks))
    return words if math.isnan(gain.low) else f"{words} (95% interval over the {tasks})"


def _percent(value: float) -> str:
    """
    >>> _percent(17.2), _percent(3.14), _percent(-0.0123), _percent(99.7)
    ('17%', '3.1%', '-0.012%', 'over 99%')
    """
    if 99.5 <= value < 100:
        return "over 99%"
    return f"{value:,.0f}%" if abs(value) >= 9.95 else f"{value:z.2g}%"
