"""The end of a cell that holds a time of day: the clock as it is written, and its time zone."""

import re

import numpy as np
import pandas as pd

from lifelong.arrays import Floats
from lifelong.tables.sheet import rewritten

UP_TO_ZONE = r"^[^:]*:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?"
ZONE = re.compile(r"([a-z/_]*) ?(?:([-+])(\d\d?):?(\d\d)?)? ?([(\[].*)?")
ZONES_AT_HOUR = {
    -9: "akst", -8: "pst akdt", -7: "mst pdt", -6: "cst mdt", -5: "est cdt", -4: "edt ast",
    -3: "adt", 0: "z utc gmt wet", 1: "cet mez bst west", 2: "cest mesz eet", 3: "eest",
    9.5: "acst", 10: "aest", 10.5: "acdt", 11: "aedt", 12: "nzst", 13: "nzdt",
}  # fmt: skip
"""The names of zones whose clocks change. pandas reads no such name."""
HOURS_OF_ZONE = {name: hours for hours, names in ZONES_AT_HOUR.items() for name in names.split()}


def split_zones(text: pd.Series) -> tuple[pd.Series, Floats]:
    """Lower-case cells without their zones, and each one's offset from UTC in hours, or NaN.

    >>> clocks, hours = split_zones(pd.Series(["1 may 2024 9:30 cest", "2024-05-01t09:30-03:30"]))
    >>> clocks.tolist(), hours.tolist()
    (['1 may 2024 9:30', '2024-05-01t09:30'], [2.0, -3.5])
    """
    codes, endings = pd.factorize(rewritten(text, f"{UP_TO_ZONE}|^.*", ""))
    clocks = text if endings.tolist() == [""] else rewritten(text, f"({UP_TO_ZONE}).*", r"\1")
    zones = [ZONE.fullmatch(ending.strip()) for ending in endings]
    is_zone = np.array([zone is not None for zone in zones])[codes]
    return clocks.where(is_zone, ""), np.array([_hours(zone) for zone in zones])[codes]


def _hours(zone: re.Match[str] | None) -> float:
    name, sign, hours, minutes, _ = zone.groups("") if zone else [""] * 5
    if not sign:
        return HOURS_OF_ZONE.get(name, np.nan)
    return (int(hours) + int(minutes or 0) / 60) * (-1 if sign == "-" else 1)
