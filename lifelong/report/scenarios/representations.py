"""How each representation of a scenario did, and how the algorithms' choices among them did."""

from collections.abc import Callable, Sequence

import numpy as np

from lifelong.arrays import Floats
from lifelong.report.intervals import estimate, number
from lifelong.report.ranking import BOLD, Ranking
from lifelong.report.result import Result
from lifelong.report.sections import Section
from lifelong.report.tables import Cell, Column, Named, Table
from lifelong.report.words import target_of

MEAN_LOSS = Column("mean_loss", "Mean loss", "The loss, averaged over the tasks.", interval=True)
BEHIND = Column("behind_best", "Behind the best", "The paired difference in loss.", interval=True)
ERRORS = Column(
    "error_percent",
    "Errors (%)",
    "The share of a task's rows that were put in the wrong class, each before its label was seen, "
    "averaged over the tasks. A tie, as on a task's first row, counts as drawing lots would.",
    interval=True,
)

VARIABLES = ("loss", "error_rate")
STRETCHES = 20

Measures = dict[str, Floats]
"""Those of the variables that a scenario has, as (entry, unit). A unit is a task or a seed."""

Reader = Callable[[str, int], Floats]
"""A variable's values for one seed, as (task, entry)."""


def representation_section(scenario: Result) -> Section:
    measures, units = paired_measures(scenario, over_seeds="task_name" not in scenario)
    seen = ~np.isnan(measures["loss"]).any(axis=1)  # an expert may be absent throughout
    names = list(scenario["representation"][seen])
    measures = {variable: values[seen] for variable, values in measures.items()}
    table = _table(
        Column("representation", "Representation"),
        [Named(name, name) for name in names],
        measures,
        "Representations, best first",
        f"Intervals are 95% over the {units}.",
    )
    if np.isnan(scenario.part("loss", 0)).any():
        warning = "Each expert's mean is over the tasks when it was there, and these differ."
        return Section(parts=[table, warning])
    # Without error rates, a table of the choices would only repeat the meta-regrets.
    choices = [choices_table(scenario)] if "error_rate" in scenario else []
    return Section([_answer(scenario, names, measures)], parts=[table, *choices])


def paired_measures(scenario: Result, over_seeds: bool) -> tuple[Measures, str]:
    """Each column's measures, and the words for their units.

    Seeds of real data only reorder the same tasks, so there the tasks must be the units.
    """
    if over_seeds:
        return _by_seed(scenario, scenario.part), "seeds"
    measures, units = _by_task(scenario, scenario.part), "tasks, each averaged over the seeds"
    if _keeps_one_order(scenario) and measures["loss"].shape[1] > STRETCHES:
        measures = {variable: _in_stretches(values) for variable, values in measures.items()}
        units = f"{STRETCHES} stretches of consecutive {units}"
    return measures, units


def choices_table(scenario: Result) -> Table:
    """An algorithm's choices on successive tasks are not independent, so seeds are the units."""

    def of_choices(variable: str, seed: int) -> Floats:
        values = scenario.part(variable, seed)
        weights = (scenario.part("weight", k, seed) for k in range(len(scenario.entries)))
        return np.column_stack([*(np.vecdot(w, values) for w in weights), values.mean(axis=1)])

    return _table(
        Column("algorithm", "Algorithm"),
        [*map(scenario.named, scenario.entries), Named("(random)", "A choice at random")],
        _by_seed(scenario, of_choices),
        "The algorithms' choices, best first",
        "Each representation counts by its chance of being chosen. "
        "Intervals are 95% over the seeds.",
    )


def _by_seed(scenario: Result, read: Reader) -> Measures:
    """Each seed's means over the tasks, leaving out those that an expert was absent from."""
    seeds = range(len(scenario["seed"]))
    return {
        variable: np.ma.column_stack(
            [np.ma.masked_invalid(read(variable, seed)).mean(axis=0) for seed in seeds]
        ).filled(np.nan)
        for variable in VARIABLES
        if variable in scenario
    }


def _by_task(scenario: Result, read: Reader) -> Measures:
    """Each task's mean over the seeds, in the order in which the first seed met the tasks."""
    by_name = np.argsort(scenario["task_name"], axis=1, kind="stable")
    orders = by_name[:, np.argsort(by_name[0])]
    return {
        variable: np.transpose(
            sum(read(variable, seed)[order] for seed, order in enumerate(orders)) / len(orders)
        )
        for variable in VARIABLES
        if variable in scenario
    }


def _keeps_one_order(scenario: Result) -> bool:
    return bool((scenario["task_name"] == scenario["task_name"][0]).all())


def _in_stretches(values: Floats) -> Floats:
    """Neighbours in a stream that drifts are alike, so they count together, as batch means do."""
    means = np.column_stack([part.mean(axis=1) for part in np.array_split(values, STRETCHES, 1)])
    # Stretches may differ in length by one task, which must not move the mean.
    return means + (values.mean(axis=1) - means.mean(axis=1))[:, None]


def _table(
    first: Column, entries: Sequence[Named], measures: Measures, title: str, note: str
) -> Table:
    place = {str(entry.key): k for k, entry in enumerate(entries)}
    ranking, errors = Ranking(list(place), measures["loss"]), measures.get("error_rate")
    rows: list[list[Cell]] = [
        [
            entries[place[key]],
            ranking.marked(key, estimate(measures["loss"][place[key]])),
            ranking.behind(key),
            *([] if errors is None else [estimate(100 * errors[place[key]])]),
        ]
        for key in ranking.order
    ]
    columns = [first, MEAN_LOSS, BEHIND, *([] if errors is None else [ERRORS])]
    return Table(columns, rows, title, f"{note} {BOLD}")


def _answer(scenario: Result, names: list[str], measures: Measures) -> str:
    ranking = Ranking(names, measures["loss"])
    means = {name: values[names.index(ranking.best)].mean() for name, values in measures.items()}
    honour = f"the least mean loss ({number(means['loss'])})"
    found = ranking.in_words(lambda name: f'"{name}"', honour)
    target = f" for {target_of(scenario)}" if target_of(scenario) else ""
    errors = (
        f' "{ranking.best}" makes {means["error_rate"]:.1%} errors.'
        if "error_rate" in means
        else ""
    )
    if len(names) == 1:
        return f"The only representation has a mean loss of {number(means['loss'])}.{errors}"
    return f"Of the representations{target}, {found}{errors}"
