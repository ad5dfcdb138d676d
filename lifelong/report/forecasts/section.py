"""What the report says about a scenario that combines forecasts."""

import numpy as np

from lifelong.errors import listed
from lifelong.report.forecasts import FORECASTS, tables
from lifelong.report.forecasts.scores import Scores
from lifelong.report.forecasts.series import Forecast
from lifelong.report.intervals import Estimate, number
from lifelong.report.ranking import NEGLIGIBLE
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.words import capitalised, counted


def forecast_section(result: Result) -> Section:
    scores = Scores(result)
    answer, ranking = _answer(scores), tables.scores_table(scores)
    parts: list[Part] = [_method(scores), ranking, _best_mix(scores), FORECASTS]
    if len(ahead := scores.ahead()):
        answer.append(_next(scores, ahead[0], len(ahead)))
        parts.insert(0, tables.ahead_table(scores, ahead))
    if np.ptp(scores.horizons):
        parts.append(tables.horizons_table(scores))
    if scores.many:
        parts.append(tables.series_table(scores))
    return Section(answer, _confidence(scores), result.notes + _no_interval(scores), parts, ranking)


def _answer(scores: Scores) -> list[str]:
    best, expert = scores.best, scores.best_expert
    where = f"over {counted(int(scores.scored.sum()), 'row')}"
    error = f"mean {scores.loss_words}"
    if scores.many:
        where, error = f"in {len(scores.scored_series):,} series", f"typical {scores.error_words}"
    answer = [
        f"Combining {counted(len(scores.experts), 'forecast')} of {scores.target} {where}, "
        f"{best.label}'s {error} is {_compared(scores, expert)} that of the best single expert, "
        f"{expert.label}, and {_compared(scores, scores.uniform)} that of the plain mean."
    ]
    if len(scores.algorithms) > 1:
        lead = scores.ranking.in_words(scores.result.label, "the least error")
        answer.append(f"Of the algorithms, {lead}")
    return answer


def _compared(scores: Scores, other: Forecast) -> str:
    mine, theirs = scores.score[scores.best], scores.score[other]
    if abs(mine - theirs) <= NEGLIGIBLE * theirs:
        return "level with"
    if mine > 2 * theirs:
        return f"{number(mine / theirs)} times" if theirs else "above"
    return f"{abs(mine / theirs - 1):.1%} {'below' if mine < theirs else 'above'}"


def _next(scores: Scores, row: int, rows: int) -> str:
    file = f"forecasts/{scores.result.name}.csv"
    if scores.many:
        return f"{file} has the forecasts of the {counted(rows, 'row')} still to be observed."
    ends = tables.interval(scores.best, row)
    return (
        f"Its forecast for {scores.time_column} {scores.result.part('time_label', row)} is "
        f"{number(scores.best.values[row])}{ends and f' ({scores.level:g}% interval: {ends})'}; "
        f"{file} has every row."
    )


def _confidence(scores: Scores) -> list[str]:
    if not scores.units:
        few = "one observed series" if scores.many else counted(int(scores.scored.sum()), "row")
        return [f"With {few}, it is too early to say whether that will last."]
    units = "series, taken as independent" if scores.many else "stretches of time"
    typical = ["A typical error is the geometric mean over series."] * scores.many
    widened = ", and widened for the number of algorithms" * (len(scores.algorithms) > 1)
    return [
        _verdict(scores, scores.best_expert, scores.best_expert.label),
        _verdict(scores, scores.uniform, "the plain mean"),
        f"Intervals are 95% over {scores.units:,} {units}{widened}.",
        *typical,
    ]


def _verdict(scores: Scores, other: Forecast, called: str) -> str:
    saved = scores.saved(other)
    if saved.low == saved.high == 0:
        return f"There is no difference from {called}."
    if saved.low <= 0 <= saved.high:
        verdict = f"The difference from {called} could be chance"
    elif _compared(scores, other) == "level with":
        verdict = f"The difference from {called} is negligible"
    elif saved.low > 0:
        verdict = f"The gain on {called} is more than chance would explain"
    else:
        subject = f"{called} alone" if other.kind == "expert" else capitalised(called)
        verdict = f"{subject} is better, by more than chance would explain"
    if scores.many:
        return f"{verdict}: the error saved is between {saved.low:z.1f}% and {saved.high:z.1f}%."
    factor, unit = scores.shown_unit
    shown = Estimate(*(factor * end for end in saved))
    return f"{verdict}: the mean loss saved is {shown}{unit and ' percentage points'}."


def _no_interval(scores: Scores) -> list[str]:
    widths = scores.best.half_widths
    if widths is None or not (count := int(np.isnan(widths).sum())):
        return []
    return [
        f"The interval is empty in {counted(count, 'row')}, since no error of the same series "
        "and horizon was known by then."
    ]


def _method(scores: Scores) -> str:
    result, settings = scores.result, scores.result.settings
    past = "what was observed by the row's cutoff" if "cutoff" in result else "the earlier rows"
    late = f", all but the last {settings['delay']:,}" if settings["delay"] else ""
    aim = (
        "through the gradient of the loss, so that it competes with the best fixed mix"
        if settings["gradient"]
        else "from each expert's own loss, so that it competes with the best single expert"
    )
    return (
        "Each algorithm forecasts a row by a weighted mean of the experts' forecasts. It learns "
        f"the weights from {past}{late}, {aim}."
        + " Each horizon is learned on its own." * bool(np.ptp(scores.horizons))
        + " Only Shared learns from other series than the row's own." * scores.many
    )


def _best_mix(scores: Scores) -> str:
    weights = scores.convex_weights
    shares = [
        f"{scores.experts[k].label} {weights[k]:.1%}"
        for k in np.argsort(-weights, kind="stable")
        if weights[k] >= 0.0005
    ]
    same = ", the same in every series," * scores.many
    return f"The weights of the best convex mix{same} are: {listed(shares)}."
