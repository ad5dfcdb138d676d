"""What the report says about a scenario that combines forecasts."""

import numpy as np

from lifelong.errors import listed
from lifelong.forecasting.comparisons import Comparison
from lifelong.forecasting.scores import Forecast
from lifelong.report.forecasts import FORECASTS, tables
from lifelong.report.forecasts.words import AlgorithmRanking, error_words, loss_words, shown_unit
from lifelong.report.intervals import Estimate, number
from lifelong.report.ranking import NEGLIGIBLE
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.words import capitalised, counted

MORE_CUTOFFS = (
    "Add forecasts of the same horizons that were made at earlier cutoffs, with their "
    "observations. In statsforecast, raise `n_windows`."
)


def forecast_section(result: Result) -> Section:
    scores = Comparison(result)
    ranking = tables.scores_table(scores)
    if scores.learned_nothing:
        answer, confidence, advice = _nothing_learned(scores), [], [MORE_CUTOFFS]
    else:
        answer, confidence, advice = _answer(scores), _confidence(scores), []
    parts: list[Part] = [_method(scores), ranking, _best_mix(scores), FORECASTS]
    if len(ahead := scores.ahead()):
        answer.append(_next(scores, ahead[0], len(ahead)))
        parts.insert(0, tables.ahead_table(scores, ahead))
    if np.ptp(scores.horizons):
        parts.append(tables.horizons_table(scores))
    if scores.many:
        parts.append(tables.series_table(scores))
    return Section(answer, confidence, result.notes + _no_interval(scores), parts, ranking, advice)


def _answer(scores: Comparison) -> list[str]:
    best, expert, rows = scores.best, scores.best_expert, int(scores.scored.sum())
    where = (
        f"in {len(scores.scored_series):,} series"
        if scores.many
        else f"over {counted(rows, 'row')}"
    )
    headline = (
        f"Combining {counted(len(scores.experts), 'forecast')} of {scores.target} {where}, "
        f"{best.label}'s {_measure(scores)} is {_compared(scores, expert)} that of the best single "
        f"expert, {expert.label}, and {_compared(scores, scores.uniform)} that of the plain mean. "
        f"It is {_compared(scores, scores.median)} that of the experts' median."
    )
    answer = [headline]
    if own_rows := _own_rows(scores):
        there = _in_words(scores.gain(best, scores.uniform, rows_of=expert).ratio)
        answer.append(
            f"{own_rows.strip()} On those rows, {best.label}'s {_measure(scores)} is {there} that "
            "of the plain mean."
        )
    if len(scores.algorithms) > 1:
        lead = AlgorithmRanking(scores).in_words(scores.result.label, "the least error")
        answer.append(f"Of the algorithms, {lead}")
    return answer


def _nothing_learned(scores: Comparison) -> list[str]:
    expert = scores.best_expert
    return [
        "Nothing could be learned: every observed row was forecast before any observation at its "
        "horizon was known, as when a table has one cutoff only. So on those rows every algorithm "
        "weighs the experts equally.",
        f"The plain mean's {_measure(scores)} is {_compared(scores, expert, scores.uniform)} that "
        f"of the best single expert, {expert.label}.{_own_rows(scores)}",
    ]


def _measure(scores: Comparison) -> str:
    loss = scores.loss
    return f"typical {error_words(loss)}" if scores.many else f"mean {loss_words(loss)}"


def _own_rows(scores: Comparison) -> str:
    """A sentence to follow another, if the best expert was not always there."""
    expert, rows = scores.best_expert, int(scores.scored.sum())
    if scores.rows[expert] == rows:
        return ""
    own = f"{scores.rows[expert]:,} of {rows:,} rows"
    return f" {expert.label} is compared on the {own} that it forecast."


def _compared(scores: Comparison, other: Forecast, forecast: Forecast | None = None) -> str:
    """Where a forecast, by default the best algorithm's, stands beside another."""
    return _in_words(scores.gain(forecast or scores.best, other).ratio)


def _in_words(ratio: float) -> str:
    if abs(ratio - 1) <= NEGLIGIBLE:
        return "level with"
    if ratio > 2:
        return f"{number(ratio)} times" if np.isfinite(ratio) else "above"
    return f"{abs(ratio - 1):.1%} {'below' if ratio < 1 else 'above'}"


def _next(scores: Comparison, row: int, rows: int) -> str:
    file, best = f"forecasts/{scores.result.name}.csv", scores.best
    if scores.many:
        return f"{file} has the forecasts of the {counted(rows, 'row')} still to be observed."
    interval = ""
    if best.ends is not None and not np.isnan(best.ends[0][row]):
        low, high = (number(end[row]) for end in best.ends)
        interval = f" ({scores.level:g}% interval: {low} to {high})"
    return (
        f"{best.label}'s forecast for {scores.time_column} {scores.result.part('time_label', row)} "
        f"is {number(best.values[row])}{interval}; {file} has every row."
    )


def _confidence(scores: Comparison) -> list[str]:
    stretches, series = scores.stretches(scores.uniform), len(scores.scored_series)
    if not scores.gain(scores.best, scores.uniform).degrees_of_freedom:
        few = "one observed series" if scores.many else counted(int(scores.scored.sum()), "row")
        if stretches == 1:
            few = "so few times beside the horizon"
        return [f"With {few}, it is too early to say whether that will last."]
    units = f"{stretches} stretches of time"
    if scores.many:
        units = f"{series:,} series and {units}, since a shock can hit all series at once"
    said = [
        _verdict(scores, scores.best_expert, scores.best_expert.label),
        _verdict(scores, scores.uniform, "the plain mean"),
        _verdict(scores, scores.median, "the median"),
        f"Intervals are 95% over {units}. They allow for the best having been picked afterwards.",
    ]
    if scores.many:
        said.append("A typical error is the geometric mean over series.")
    return said


def _verdict(scores: Comparison, other: Forecast, called: str) -> str:
    saved = Estimate(*scores.saved(other))
    if np.isnan(saved.low):
        return f"{called} forecast too few rows to say whether the difference from it is chance."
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
    factor, unit = shown_unit(scores.loss)
    shown = Estimate(*(factor * end for end in saved))
    return f"{verdict}: the mean loss saved is {shown}{' percentage points' if unit else ''}."


def _no_interval(scores: Comparison) -> list[str]:
    ends = scores.best.ends
    if ends is None or not (count := int(np.isnan(ends[0]).sum())):
        return []
    return [
        f"The earliest forecasts have no interval ({counted(count, 'row')}), since no error at the "
        "same horizon was known when they were made."
    ]


def _method(scores: Comparison) -> str:
    result, settings = scores.result, scores.result.settings
    past = "what was observed by the row's cutoff" if "cutoff" in result else "the earlier rows"
    late = f", all but the last {settings['delay']:,}" if settings["delay"] else ""
    aim = (
        "through the gradient of the loss, so that it competes with the best fixed mix"
        if settings["gradient"]
        else "from each expert's own loss, so that it competes with the best single expert"
    )
    sentences = [
        "Each algorithm forecasts a row by a weighted mean of the experts' forecasts.",
        f"It learns the weights from {past}{late}, {aim}.",
        "A forecast that lies far from all the others is left out of its row.",
    ]
    if np.ptp(scores.horizons):
        sentences.append("Each horizon is learned on its own.")
    if scores.many:
        sentences.append("Only Shared learns weights from other series than the row's own.")
    return " ".join(sentences)


def _best_mix(scores: Comparison) -> str:
    weights = scores.convex_weights
    shares = [
        f"{scores.experts[k].label} {weights[k]:.1%}"
        for k in np.argsort(-weights, kind="stable")
        if weights[k] >= 0.0005
    ]
    same = ", the same in every series," if scores.many else ""
    return f"The weights of the best convex mix{same} are: {listed(shares)}."
