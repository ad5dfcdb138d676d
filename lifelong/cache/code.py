"""The hash of all the code that a result depends on, found by following imports."""

import importlib
import importlib.util
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lifelong.cache.digests import Snapshot, digest
from lifelong.cache.syntax import PACKAGE, hash_of_definition, read_source

PLUMBING = {
    PACKAGE / name
    for name in (
        "atomic.py",
        "errors.py",
        "plug_ins.py",
        "progress.py",
        "config/component.py",
        "pipeline/job.py",
        "pipeline/provenance.py",
    )
}
"""Steps import these modules, but no result depends on them, so no hash includes them."""


@dataclass(frozen=True)
class Code:
    """`hash` ignores comments, docstrings, layout, and the wording of lifelong's own errors."""

    hash: str
    files: list[Snapshot]


@cache
def code_of(*files: Path, attribute: str | None = None) -> Code:
    """These files and all that they import, at any depth, from outside installed libraries.

    The versions of installed libraries are recorded with each result, but they are not hashed.
    Of the first file, only what its `attribute` needs is hashed, unless another file imports it.
    """
    seen, waiting = set(), list(files)
    while waiting:
        seen.add(path := waiting.pop())
        waiting += _imports_of(path) - seen
    sources = {path: read_source(path) for path in sorted(seen)}
    hashes = {path: source.hash for path, source in sources.items()}
    is_imported = any(files[0] in _imports_of(path) for path in seen)
    if attribute and files[0].suffix == ".py" and not is_imported:
        hashes[files[0]] = hash_of_definition(files[0], attribute)
    return Code(digest(sorted(hashes.values())), [source.snapshot for source in sources.values()])


def is_installed(path: Path) -> bool:
    """Whether a file belongs to Python itself or to an installed library."""
    in_library = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_library or path.is_relative_to(sysconfig.get_path("stdlib"))


@cache
def _imports_of(path: Path) -> set[Path]:
    imports = read_source(path).imports
    return {
        file for level, name in imports for file in _imported_files(path, level, name)
    } - PLUMBING


def _imported_files(importer: Path, level: int, name: str) -> Iterable[Path]:
    """The files that one import runs. `level` is the number of dots before a relative import."""
    top = name.partition(".")[0]
    if level:
        return _files_below(importer.parents[level - 1], name)
    if top == "lifelong":
        return _own_files(name)
    if importer.is_relative_to(PACKAGE):
        return []
    # A plug-in that is itself installed still depends on the rest of its own package.
    places = [p for p in _places(top) if not is_installed(p) or importer.is_relative_to(p)]
    return [file for place in places for file in _files_below(place.parent, name)]


def _places(module: str) -> list[Path]:
    """The file or the folders that Python finds for a top-level module, which is not imported."""
    if module == "__main__" or module in sys.stdlib_module_names:
        return []
    spec = importlib.util.find_spec(module)
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([spec.origin] if spec.origin else [])
    return [Path(place).absolute() for place in places]


def _files_below(folder: Path, name: str) -> Iterator[Path]:
    """The files of each part of a dotted name. Its last part may be an attribute, with no file."""
    for part in name.split("."):
        folder /= part
        yield from filter(Path.is_file, [folder.with_name(f"{part}.py"), folder / "__init__.py"])


@cache
def _own_files(name: str) -> list[Path]:
    """An import from lifelong, without its registries, so that no algorithm depends on another."""
    files = [path for path in _files_below(PACKAGE.parent, name) if path.name != "__init__.py"]
    if files:
        return files
    if (folder := PACKAGE.parent.joinpath(*name.split("."))).is_dir():
        return sorted(folder.glob("[!_]*.py"))
    package, _, attribute = name.rpartition(".")
    if attribute == "*":
        return _own_files(package)
    home = getattr(getattr(importlib.import_module(package), attribute, None), "__module__", None)
    return _own_files(home) if home else []
