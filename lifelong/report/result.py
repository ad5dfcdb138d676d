"""A gathered result file. Its large variables are read only in the parts that are asked for."""

import json
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from lifelong import netcdf
from lifelong.report.escaping import with_formulas
from lifelong.report.options import FigureOptions
from lifelong.report.tables import Named

MOST_HELD_VALUES = 1_000_000
"""A variable up to this size is read at once, since opening the file again costs more."""

COST_OF_TEXT = 100
"""Reading one text takes about as long as reading this many numbers."""


class Result:
    """`options` say how its labels are written and its entries coloured.

    Files of version 1.0 have no labels, so their names stand in for them.
    """

    def __init__(self, path: Path, options: FigureOptions | None = None) -> None:
        self.path, self.name, self.options = path, path.stem, options or FigureOptions()
        with netcdf.open_file(path) as file:
            self._variables = set(file.variables)
            self._held = {
                name: np.asarray(variable[...])
                for name, variable in file.variables.items()
                if variable.size * (COST_OF_TEXT if variable.dtype is str else 1)
                <= MOST_HELD_VALUES
            }
            self.attributes = {key: file.getncattr(key) for key in file.ncattrs()}
        self.settings: dict[str, Any] = json.loads(self.attributes["settings"])
        self.notes: list[str] = json.loads(self.attributes.get("notes", "[]"))
        labels = json.loads(self.attributes.get("labels", "{}"))
        self.title: str = self._authored(labels.get("title", self.name))
        self._labels: dict[str, dict[str, Any]] = labels.get("entries", {})

    def __contains__(self, variable: str) -> bool:
        return variable in self._variables

    def __getitem__(self, variable: str) -> Any:
        return self.part(variable, ...)

    def part(self, variable: str, *index: Any) -> Any:
        if variable in self._held:
            return copy(self._held[variable][index])
        with netcdf.open_file(self.path) as file:
            return file[variable][index]

    def final(self, variable: str) -> Any:
        """A variable whose last dimension is the task, after the last task."""
        return self.part(variable, ..., -1)

    @property
    def entries(self) -> dict[str, dict[str, Any]]:
        """The settings of the algorithms or methods that are compared, by name and in order."""
        (key,) = self.settings.keys() & {"algorithms", "methods", "entries"}
        return dict(self.settings[key])

    def label(self, name: str) -> str:
        """What readers call an algorithm or a method."""
        return self._authored(self._labels.get(name, {}).get("label") or name)

    def named(self, name: str) -> Named:
        """An algorithm or a method as the cell of a table."""
        return Named(name, self.label(name))

    def description(self, name: str) -> str:
        return self._labels.get(name, {}).get("description") or ""

    def style(self, name: str) -> int | None:
        """The place in the palette that an entry's kind asks for."""
        return self._labels.get(name, {}).get("style")

    def _authored(self, label: str) -> str:
        """Only a label that the config's author wrote can hold mathematics."""
        return with_formulas(label) if self.options.math else label
