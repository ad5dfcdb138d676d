"""A study's file of coefficients, read back."""

import csv
import re
from itertools import islice, takewhile
from operator import itemgetter
from pathlib import Path

import numpy as np

from lifelong.tables.spelling import unguarded

SEASON = re.compile(r"(.+) (yearly|weekly|daily) season (?:sin|cos) \d+", re.DOTALL)
SPREAD = "deviation_between_tasks"


class Coefficients:
    """`overall` has the rows of a typical task, and `by_task` each task's values by its name.

    `plain` are the places of the features that are not waves of a season.
    """

    def __init__(self, path: Path) -> None:
        self.file = f"models/{path.name}"
        with path.open(newline="", encoding="utf-8") as file:
            # Only the typical task's rows, which come first, say how much tasks differ.
            self.overall = list(takewhile(itemgetter(SPREAD), csv.DictReader(file)))
            file.seek(0)
            rows, self.by_task = islice(csv.DictReader(file), len(self.overall), None), {}
            while own := list(islice(rows, len(self.overall))):
                values = np.array([row["coefficient"] for row in own], dtype=float)
                self.by_task[unguarded(own[0]["task"])] = values
        self.method = self.overall[0]["method"]
        self.features = [unguarded(row["feature"]) for row in self.overall]
        self.plain = [k for k, name in enumerate(self.features) if not SEASON.fullmatch(name)]

    def seasons(self) -> dict[tuple[str, str], list[int]]:
        """The places of each season's waves, by its column and its cycle."""
        places: dict[tuple[str, str], list[int]] = {}
        for place, match in enumerate(map(SEASON.fullmatch, self.features)):
            if match:
                places.setdefault((match[1], match[2]), []).append(place)
        return places
