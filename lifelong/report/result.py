"""A result file, read one variable at a time."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifelong import netcdf


class Result:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        with netcdf.open_file(path) as file:
            self._variables = set(file.variables)
            self.attributes = {key: file.getncattr(key) for key in file.ncattrs()}
        self.settings: dict[str, Any] = json.loads(self.attributes["settings"])
        self.notes: list[str] = json.loads(self.attributes["notes"])

    def __contains__(self, variable: str) -> bool:
        return variable in self._variables

    def __getitem__(self, variable: str) -> Any:
        return self.part(variable, ...)

    def part(self, variable: str, *index: Any) -> Any:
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


def variant(entry: Mapping[str, Any]) -> str:
    """An entry's kind, with CoLLA on each graph counted as a kind of its own."""
    return f"colla {entry['graph']}" if entry["kind"] == "colla" else entry["kind"]


def load_results(folder: Path, names: list[str]) -> list[Result]:
    return [Result(folder / f"{name}.nc") for name in names]
