"""What the report says about a scenario that combines forecasts."""

import numpy as np

from lifelong.arrays import Floats
from lifelong.errors import listed
from lifelong.report.forecasts import FORECASTS
from lifelong.report.forecasts.series import Forecasts, Series
from lifelong.report.forecasts.tables import ahead_table, scores_table
from lifelong.report.intervals import estimate, number
from lifelong.report.result import Result
from lifelong.report.sections import Part, Section
from lifelong.report.words import counted

STRETCHES = 10
"""Neighbouring rows err alike, so an interval is taken over the means of this many stretches."""
LEAST_STRETCH = 3


def forecast_section(result: Result) -> Section:
    forecasts = Forecasts(result)
    best, expert = forecasts.best_algorithm(), forecasts.best_expert()
    answer = [
        f"Combining {counted(len(forecasts.experts), 'forecast')} of {forecasts.target}, "
        f"{best.label} does best over {counted(len(forecasts.observed), 'row')}. Its mean "
        f"{forecasts.loss_words} is {_compared(forecasts, best, expert)} that of the best single "
        f"expert, {expert.label}, and {_compared(forecasts, best, forecasts.uniform)} that of "
        "the plain average."
    ]
    scores = scores_table(forecasts)
    parts: list[Part] = [_method(forecasts), scores, _best_mix(forecasts)]
    if (first := forecasts.first_ahead) < forecasts.rows:
        answer.append(
            f"Its forecast for {forecasts.time_column} {result.part('time_label', first)} is "
            f"{number(best.values[first])}; forecasts/{result.name}.csv has every row."
        )
        parts.insert(0, ahead_table(forecasts))
    confidence = [_confidence(forecasts, best, expert)]
    return Section(answer, confidence, result.notes, [*parts, FORECASTS], scores)


def _on_shared_rows(forecasts: Forecasts, ours: Series, other: Series) -> tuple[Floats, Floats]:
    theirs = forecasts.losses(other)
    present = ~np.isnan(theirs)
    return forecasts.losses(ours)[present], theirs[present]


def _compared(forecasts: Forecasts, ours: Series, other: Series) -> str:
    mine, theirs = (losses.mean() for losses in _on_shared_rows(forecasts, ours, other))
    if abs(mine - theirs) <= 0.0005 * theirs:
        return "level with"
    if mine > 2 * theirs:
        return f"{number(mine / theirs)} times" if theirs else "above"
    return f"{abs(mine / theirs - 1):.1%} {'below' if mine < theirs else 'above'}"


def _confidence(forecasts: Forecasts, best: Series, expert: Series) -> str:
    mine, theirs = _on_shared_rows(forecasts, best, expert)
    if len(mine) < STRETCHES * LEAST_STRETCH:
        return f"With {counted(len(mine), 'row')}, it is too early to say whether that will last."
    means = [stretch.mean() for stretch in np.array_split(theirs - mine, STRETCHES)]
    gain = estimate(means, comparisons=len(forecasts.algorithms))
    if gain.low > 0:
        verdict = f"The gain on {expert.label} is more than chance would explain"
    elif gain.high < 0:
        verdict = f"{expert.label} alone is better, by more than chance would explain"
    else:
        verdict = f"The difference from {expert.label} could be chance"
    return (
        f"{verdict}: the mean loss saved is {gain} (a 95% interval over {STRETCHES} stretches of "
        "time, widened for the number of algorithms)."
    )


def _method(forecasts: Forecasts) -> str:
    settings = forecasts.result.settings
    late = f", all but the last {settings['delay']:,}" if settings["delay"] else ""
    aim = (
        "through the gradient of the loss, so that it competes with the best fixed mix"
        if settings["gradient"]
        else "from each expert's own loss, so that it competes with the best single expert"
    )
    return (
        "Each algorithm forecasts a row by a weighted mean of the experts' forecasts. It learns "
        f"the weights from the earlier rows{late}, {aim}. An expert that is absent from a row has "
        "no weight there, and is compared only on the rows that it forecast."
    )


def _best_mix(forecasts: Forecasts) -> str:
    weights = forecasts.convex_weights
    shares = [
        f"{forecasts.experts[k].label} {weights[k]:.1%}"
        for k in np.argsort(-weights, kind="stable")
        if weights[k] >= 0.0005
    ]
    return f"The weights of the best convex mix are: {listed(shares)}."
