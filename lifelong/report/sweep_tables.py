"""A sweep's values, growth exponents and verdicts."""

import json
from collections.abc import Iterator
from itertools import product
from typing import Any

from lifelong.arrays import Floats
from lifelong.report.claims import thesis_claims
from lifelong.report.intervals import estimate, growth_exponent
from lifelong.report.result import Result
from lifelong.report.tables import Cell, Table


def spelt(value: Any) -> str:
    """A setting as it would be typed in a config."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def sweep_table(sweep: Result) -> Table:
    quantity = sweep.settings["quantity"]
    rows: list[list[Cell]] = [
        [*point, name, estimate(by_seed)]
        for point, values in _points(sweep)
        for name, by_seed in zip(sweep.entries, values, strict=True)
    ]
    return Table([*dict(sweep.settings["axes"]), _entry(sweep), quantity], rows, (quantity,))


def growth_table(sweep: Result) -> Table:
    sizes, values = sweep["setting_1"], sweep[sweep.settings["quantity"]]
    rows: list[list[Cell]] = []
    for k, name in enumerate(sweep.entries):
        exponent = growth_exponent(sizes, values[:, k])
        rows.append([name, exponent, "" if exponent else "no fit: some values are not positive"])
    return Table([_entry(sweep), "exponent", "note"], rows, ("exponent",))


def verdict_table(sweep: Result) -> Table:
    """The thesis's claims at each point. It has no rows unless they apply at every point."""
    keys = list(dict(sweep.settings["axes"]))
    other_things = any(key.endswith(("kind", "representations", "dataset")) for key in keys)
    if sweep.settings["quantity"] != "meta_regret" or other_things:
        return Table(keys, [])
    rows: list[list[Cell]] = []
    for point, values in _points(sweep):
        claims = list(thesis_claims(sweep.settings["first_point"], sweep.entries, values))
        rows.append([*point, *(claim.verdict for claim in claims)])
    return Table([*keys, *(claim.statement for claim in claims)], rows if claims else [])


def _entry(sweep: Result) -> str:
    return "method" if "method" in sweep else "algorithm"


def _points(sweep: Result) -> Iterator[tuple[list[Cell], Floats]]:
    """Each combination of settings, with its values as (entry, seed)."""
    values = sweep[sweep.settings["quantity"]]
    points = product(*dict(sweep.settings["axes"]).values())
    for point, at_point in zip(points, values.reshape(-1, *values.shape[-2:]), strict=True):
        yield [v if type(v) in (int, float) else spelt(v) for v in point], at_point
