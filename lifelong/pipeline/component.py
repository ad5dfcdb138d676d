"""A class or function that a config names, with its parameters."""

import hashlib
import importlib
import importlib.util
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Component:
    """`source` is a module's name or a file's path, and `folder` is where its imports are sought.

    `parameters` hold JSON values; `files` hold the paths among them.
    """

    kind: str
    source: str
    attribute: str
    folder: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)

    @property
    def module(self) -> ModuleType:
        return _import(self.source, self.folder)

    @property
    def factory(self) -> Any:
        return getattr(self.module, self.attribute)

    @property
    def arguments(self) -> dict[str, Any]:
        return self.parameters | {name: Path(path) for name, path in self.files.items()}


@cache
def _import(source: str, folder: str | None) -> ModuleType:
    if folder is None:
        return importlib.import_module(source)
    if folder not in sys.path:
        sys.path.append(folder)
    # Cached bytecode is trusted by size and whole seconds, so it can outlive a quick edit.
    sys.dont_write_bytecode = True
    if not source.endswith(".py"):
        return importlib.import_module(source)
    name = f"{Path(source).stem}_{hashlib.sha256(source.encode()).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, source)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(Path(source).read_bytes(), source, "exec"), vars(module))
    return module
