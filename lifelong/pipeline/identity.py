"""Hashes of settings and of code, which name the cached files."""

import ast
import hashlib
import importlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import lifelong
from lifelong.errors import LifelongError

PACKAGE = Path(lifelong.__file__).parent


def digest(value: Any) -> str:
    """A hash of JSON values that ignores the order of keys and the difference of 1.0 from 1.

    >>> digest({"a": 1, "b": [2.0]}) == digest({"b": [2], "a": 1.0})
    True
    """
    plain = json.loads(json.dumps(value), parse_float=_number)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:12]


def _number(text: str) -> float:
    return int(value) if (value := float(text)).is_integer() else value


@dataclass(frozen=True)
class Code:
    """`meaning` ignores comments, docstrings and layout. `files` has the digests of the bytes."""

    meaning: str
    files: dict[str, str]


@cache
def code_of(file: Path, module: str) -> Code:
    """A module with all that it imports, at any depth, from lifelong or from beside itself.

    A user's single file has an empty `module`. Other libraries are recorded, but not hashed.
    """
    root = file.parents[module.count(".") + (file.name == "__init__.py")]
    installed = root.name in ("site-packages", "dist-packages")
    seen, waiting = set(), [file]
    while waiting:
        seen.add(path := waiting.pop())
        for level, name in _parse(path).imports:
            top = name.partition(".")[0]
            if top == "lifelong" and not level:
                found: Iterable[Path] = _own_files(name)
            elif level:
                found = _files(path.parents[level - 1], name)
            elif path.is_relative_to(PACKAGE) or (installed and top != module.partition(".")[0]):
                continue
            else:
                found = _files(root, name)
            waiting += set(found) - seen
    parsed = {str(path): _parse(path) for path in sorted(seen)}
    meaning = digest(sorted(source.meaning for source in parsed.values()))
    return Code(meaning, {path: source.sha256 for path, source in parsed.items()})


def _files(root: Path, name: str) -> Iterator[Path]:
    """The files that importing a dotted name runs. Its last part may be an attribute."""
    for part in name.split("."):
        root /= part
        yield from filter(Path.is_file, [root.with_name(f"{part}.py"), root / "__init__.py"])


@cache
def _own_files(name: str) -> list[Path]:
    """As `_files`, less the registries, so that one algorithm does not depend on the others."""
    files = [path for path in _files(PACKAGE.parent, name) if path.name != "__init__.py"]
    if files:
        return files
    if (folder := PACKAGE.parent.joinpath(*name.split("."))).is_dir():
        return sorted(folder.glob("[!_]*.py"))
    package, _, attribute = name.rpartition(".")
    if attribute == "*":
        return _own_files(package)
    home = getattr(getattr(importlib.import_module(package), attribute, None), "__module__", None)
    return _own_files(home) if home else []


@dataclass(frozen=True)
class _Source:
    meaning: str
    sha256: str
    imports: list[tuple[int, str]]  # each with its number of leading dots


@cache
def _parse(path: Path) -> _Source:
    content = path.read_bytes()
    sha256 = hashlib.sha256(content).hexdigest()
    if path.suffix != ".py":
        return _Source(sha256, sha256, [])
    try:
        tree = ast.parse(content, path)
    except SyntaxError as error:
        raise LifelongError(f"{path}, line {error.lineno}: {error.msg}") from None
    imports: list[tuple[int, str]] = []
    _scan(tree.body, imports)
    return _Source(hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), sha256, imports)


def _scan(block: list[Any], imports: list[tuple[int, str]]) -> None:
    """Collect a block's imports, and drop its docstrings."""
    block[:] = [
        node
        for node in block
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ]
    for node in block:
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            imports += [(node.level, prefix + alias.name) for alias in node.names]
        for part in ("body", "orelse", "finalbody", "handlers", "cases"):
            _scan(getattr(node, part, []), imports)
