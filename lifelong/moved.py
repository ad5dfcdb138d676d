"""A pickle names the module of each class that it holds, so such a module keeps its old path."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "collective.blend": ["grouped.blend"],
    "collective.blocks": ["gaussian.units"],
    "collective.gaussian": [],
    "collective.gaussian.belief": ["gaussian.belief"],
    "collective.gaussian.reml": ["gaussian.reml"],
    "collective.mixed": ["grouped.mixed"],
    "collective.nonlinear": [],
    "collective.nonlinear.boosting": ["grouped.boosting"],
    "collective.nonlinear.members": ["grouped.members"],
    "collective.nonlinear.rows": ["grouped.rows"],
    "collective.nonlinear.task_means": ["grouped.task_means"],
    "collective.nonlinear.validated": ["grouped.validated"],
    "collective.saving": ["transfer.saving"],
    "collective.sklearn": ["grouped.sklearn"],
    "collective.trees": ["grouped.trees"],
    "meta.newcomer": ["meta.combiner"],
    "tables.encoder": ["features.encoder"],
    "tables.encoding": ["features.encoding"],
    "tables.scaling": ["features.scaling"],
}
"""Each module that a release's pickles name and that is gone, with those that hold its classes."""


class _OldPaths(MetaPathFinder, Loader):
    """Makes a module for an old path, which looks each name up in the modules that replaced it."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        package, _dot, inner = name.partition(".")
        is_moved = package == "lifelong" and inner in MOVED
        return ModuleSpec(name, self, is_package=True) if is_moved else None

    def exec_module(self, module: ModuleType) -> None:
        def find(name: str) -> Any:
            for path in MOVED[module.__name__.removeprefix("lifelong.")]:
                if hasattr(successor := import_module(f"lifelong.{path}"), name):
                    return getattr(successor, name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find


def keep_old_paths() -> None:
    """Let `pickle` import the old paths. Nothing is imported until it is asked for."""
    sys.meta_path.append(_OldPaths())
