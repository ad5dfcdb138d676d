"""Modules that have moved keep their old import paths, which users' pickles and programs name."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _OldPaths(MetaPathFinder, Loader):
    """Makes a module for an old path, which looks each name up in the modules that replaced it."""

    def __init__(self) -> None:
        self.successors: dict[str, Sequence[str]] = {}

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in self.successors else None

    def exec_module(self, module: ModuleType) -> None:
        def find(name: str) -> Any:
            for successor in map(import_module, self.successors[module.__name__]):
                if hasattr(successor, name):
                    return getattr(successor, name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find


_OLD_PATHS = _OldPaths()
sys.meta_path.append(_OLD_PATHS)


def keep_old_paths(moves: dict[str, str]) -> None:
    """Each key is a module that is gone, and its value names the modules that now hold its
    contents, with spaces between them. All are given without the leading `lifelong.`.

    The package that a module has left calls this, and nothing is imported until it is asked for.
    """
    for old, new in moves.items():
        _OLD_PATHS.successors[f"lifelong.{old}"] = [f"lifelong.{name}" for name in new.split()]
