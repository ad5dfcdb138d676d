"""A class or function that a config names, with its parameters."""

import importlib
import importlib.util
import os
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from lifelong.plug_ins import import_plug_in


@dataclass(frozen=True)
class Component:
    """`source` is a module's name or a file's path, and `folder` is where its imports are sought.

    `parameters` hold JSON values, and `files` hold the paths among them. `depends_on` lists other
    files that it reads. Where two spellings of the parameters mean the same, `identity` has the
    spelling that is hashed. `label` is what the user wants figures and tables to call it.

    `given` has the objects of a config that is a dict: the class or function under "kind", and a
    data frame under the parameter that would name its file.
    """

    kind: str
    source: str
    attribute: str
    folder: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    depends_on: list[str] = field(default_factory=list)
    identity: dict[str, Any] | None = None
    label: str | None = None
    given: dict[str, Any] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        return self.folder is None

    def load(self) -> ModuleType:
        """Import the module that holds the class or function."""
        if "kind" in self.given:
            setattr(module := ModuleType(self.source), self.attribute, self.given["kind"])
            return module
        return _load(self.source, self.folder)[0]

    @property
    def loaded_files(self) -> list[Path]:
        """The files of the modules that importing a plug-in loaded, by whatever means."""
        return _load(self.source, self.folder)[1]

    @property
    def factory(self) -> Any:
        return getattr(self.load(), self.attribute)

    @property
    def arguments(self) -> dict[str, Any]:
        files = {name: self.given.get(name) or or_empty(path) for name, path in self.files.items()}
        return self.parameters | files


def name_of(factory: Any) -> str:
    """What a class or function that is given in place of a kind is called."""
    return getattr(factory, "__name__", type(factory).__name__).strip("<>")


def forget_plug_ins() -> None:
    """Have each file of the user's be read again when it is next needed."""
    _load.cache_clear()
    import_plug_in.cache_clear()


def or_empty(path: str) -> Path:
    """An empty file stands in for one that a rule has yet to make, so that it can be planned."""
    return Path(path if Path(path).exists() else os.devnull)


@cache
def _load(source: str, folder: str | None) -> tuple[ModuleType, list[Path]]:
    if folder is None:
        return importlib.import_module(source), []
    from lifelong.seeding import seeded_globals  # A worker limits NumPy's threads before this.

    before = set(sys.modules)
    with seeded_globals(0, "import"):  # A module may draw numbers as it is imported.
        module = import_plug_in(source, folder)
    files = [
        getattr(sys.modules[name], "__dict__", {}).get("__file__")
        for name in sys.modules.keys() - before
    ]
    return module, sorted(Path(file).absolute() for file in files if file)
