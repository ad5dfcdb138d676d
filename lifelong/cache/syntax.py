"""What one source file means, as a hash of its syntax tree, and what it imports."""

import ast
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import lifelong
from lifelong.atomic import write_text
from lifelong.cache.definitions import needed_by
from lifelong.cache.digests import Snapshot, digest, file_digest
from lifelong.errors import LifelongError
from lifelong.user_cache import user_cache

PACKAGE = Path(lifelong.__file__).parent


class Source(NamedTuple):
    """Each import is a dotted name, after the number of dots that make it relative."""

    snapshot: Snapshot
    hash: str
    imports: list[tuple[int, str]]


@cache
def read_source(path: Path) -> Source:
    """A file that is not Python, such as a template, is hashed by its bytes."""
    snapshot = Snapshot.take(path)
    if path.suffix != ".py":
        return Source(snapshot, snapshot.sha256, [])
    if not path.is_relative_to(PACKAGE):
        return Source(snapshot, *_parse(path, without_messages=False))
    # Parsing all of lifelong would add half a second to every run, so the outcome is kept.
    kept = _kept_outcomes() / f"{snapshot.sha256}.json"
    with suppress(OSError, ValueError):
        return Source(snapshot, *json.loads(kept.read_bytes()))
    outcome = _parse(path, without_messages=True)
    if snapshot.is_current():
        with suppress(LifelongError):  # A read-only home folder only makes planning slower.
            write_text(kept, json.dumps(outcome))
    return Source(snapshot, *outcome)


def hash_of_definition(path: Path, name: str) -> str:
    """The hash of those parts of a user's file that its attribute `name` depends on."""
    tree = ast.parse(path.read_bytes(), path)
    for _ in _statements(tree.body):  # This removes the docstrings.
        pass
    return digest(ast.unparse(needed_by(name, tree)))


@cache
def _kept_outcomes() -> Path:
    """A folder for this version of Python and of this module."""
    return user_cache() / "lifelong" / "syntax" / digest([sys.version, file_digest(__file__)])


def _parse(path: Path, without_messages: bool) -> tuple[str, list[tuple[int, str]]]:
    try:
        tree = ast.parse(path.read_bytes(), path)
    except SyntaxError as error:
        raise LifelongError(f"{path}, line {error.lineno}: {error.msg}") from None
    imports: list[tuple[int, str]] = []
    for statement in _statements(tree.body):
        if isinstance(statement, ast.Import):
            imports += [(0, alias.name) for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            prefix = f"{statement.module}." if statement.module else ""
            imports += [(statement.level, prefix + alias.name) for alias in statement.names]
        elif isinstance(statement, ast.Raise) and without_messages:
            statement.exc = getattr(statement.exc, "func", statement.exc)
    return digest(ast.unparse(tree)), imports


def _statements(block: list[Any]) -> Iterator[Any]:
    """Every statement of a block, at any depth. Docstrings are removed from it on the way."""
    block[:] = [
        node
        for node in block
        if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    ]
    for node in block:
        yield node
        for part in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(node, part, []))
