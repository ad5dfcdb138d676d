"""A gathered result file. Its large variables are read only in the parts that are asked for."""

import json
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lifelong import netcdf
from lifelong.errors import LifelongError
from lifelong.report.escaping import with_formulas
from lifelong.report.options import FigureOptions
from lifelong.report.tables import Named

if TYPE_CHECKING:
    import xarray as xr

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
        self._read_attributes()

    @classmethod
    def of_dataset(cls, data: "xr.Dataset", options: FigureOptions) -> Self:
        """From a result in memory, of which some seeds or entries may have been selected."""
        result = cls.__new__(cls)
        result.options, result.attributes = options, dict(data.attrs)
        result.name = json.loads(data.attrs.get("labels", "{}")).get("title", "result")
        result._held = {
            str(name): np.asarray(values, object if values.dtype.kind == "U" else None)
            for name, values in data.variables.items()
        }
        result._variables = set(result._held)
        result._read_attributes()
        if scalars := [str(name) for name, axis in data.coords.items() if not axis.ndim]:
            raise LifelongError(f"Select along `{scalars[0]}` with a list, which keeps that axis.")
        for axis, key in {"algorithm": "algorithms", "method": "methods"}.items():
            if axis in result and key in result.settings:
                result.settings[key] = [[name, result.entries[name]] for name in result[axis]]
        return result

    def _read_attributes(self) -> None:
        if "settings" not in self.attributes:
            raise LifelongError("This is no result of lifelong, or it has lost its attributes.")
        self.settings: dict[str, Any] = json.loads(self.attributes["settings"])
        self.notes: list[str] = json.loads(self.attributes.get("notes", "[]"))
        labels = json.loads(self.attributes.get("labels", "{}"))
        self.title: str = self._authored(labels.get("title", self.name))
        self._labels: dict[str, dict[str, Any]] = {
            **labels.get("methods", {}),
            **labels.get("entries", {}),
        }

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

    @property
    def methods(self) -> dict[str, dict[str, Any]]:
        """The settings of a scenario's whole methods, by name. Each is a `representation`."""
        return dict(self.settings.get("first_point", self.settings).get("online_methods", []))

    @property
    def is_about_loss(self) -> bool:
        """Whether it is a scenario that compares its methods first, and any algorithms second."""
        return "loss_by_row" in self and bool(self.methods or not self.entries)

    def column_label(self, name: str) -> str:
        """What readers call a `representation`. All but whole methods go by their names."""
        return self.label(name) if name in self.methods else name

    def named_column(self, name: str) -> Named:
        return Named(name, self.column_label(name))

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
