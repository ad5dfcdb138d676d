"""What each `kind` in a config means, and the check of an entry against its class's signature."""

import inspect
import json
import math
import os
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import BeforeValidator, ConfigDict, Field, create_model

from lifelong.config.component import Component, name_of
from lifelong.config.sections import Label, Section, as_list, unknown, validate
from lifelong.errors import LifelongError
from lifelong.parameters import ParameterError, check_ranges, declared
from lifelong.tables.in_memory import HeldTable

_MISSING: ContextVar[dict[str, str] | None] = ContextVar("missing", default=None)


@dataclass(frozen=True, eq=False)
class Role:
    """The workflow passes the first `positional` arguments, and any `supplied` by name.

    A user's own kind must have the attributes in `needs`; with None, there can be none.
    """

    kinds: Mapping[str, Any] = field(repr=False)
    positional: int = 0
    supplied: tuple[str, ...] = ()
    needs: tuple[str, ...] | None = None


class _SharedKeys(Section):
    """The keys that any entry may have, beside `kind` and its own parameters."""

    label: Label | None = None
    depends_on: Annotated[list[Path], BeforeValidator(as_list)] = []


def resolve(
    role: Role, entry: Mapping[str, Any], default: str, key: str, folder: Path
) -> Component:
    """The component that the entry at `key` describes. Paths are relative to `folder`."""
    given = with_kind(role, entry)
    component = _locate(role, given.pop("kind", default), key, folder)
    factory = component.factory
    for name in given.keys() & set(role.supplied):
        raise LifelongError(f"{key}.{name}: comes from the scenario or study; set it there")
    shared_keys = (given.keys() & _SharedKeys.model_fields.keys()) - declared(factory).keys()
    shared = validate(_SharedKeys, {name: given.pop(name) for name in shared_keys}, key)
    frames = {name: value for name, value in given.items() if isinstance(value, HeldTable)}
    if frames and not component.is_built_in:
        raise LifelongError(f"{key}: only a built-in kind takes a data frame for its `path`")
    given |= {name: Path(f"data frame {frame.sha256[:8]}") for name, frame in frames.items()}
    validated = validate(_schema(factory, role), given, key).model_dump(
        by_alias=True, exclude_unset=True
    )
    with under(key):
        check_ranges(factory, validated)

    files = {name: folder / v.expanduser() for name, v in validated.items() if isinstance(v, Path)}
    for name, path in files.items():
        if name not in frames and not path.is_file():
            complaint = f"{key}.{name}: there is no file {path}"
            if path.exists() or (missing := _MISSING.get()) is None:
                raise LifelongError(complaint)
            missing.setdefault(str(path), complaint)
    parameters = _plain(_defaults(factory, role) | validated, without=files, key=key)
    depends_on = _listed_files(shared.depends_on, folder, f"{key}.depends_on")
    if not component.is_built_in:
        depends_on += _named_files(parameters, folder)
    return replace(
        component,
        parameters=parameters,
        files={name: str(path) for name, path in files.items()},
        depends_on=[str(path) for path in depends_on],
        label=shared.label,
        given=component.given | frames,
    )


def factory_of(role: Role, entry: Mapping[str, Any], default: str, key: str, folder: Path) -> Any:
    """The class or function that an entry names. Its other keys are not checked."""
    return _locate(role, with_kind(role, entry).get("kind", default), key, folder).factory


def in_order(components: Mapping[str, Component], kinds: Sequence[str]) -> dict[str, Component]:
    """Entries in the order of their kinds, so that reordering a config changes no result."""

    def place(name: str) -> tuple[int, bool, str]:
        kind = components[name].kind
        return kinds.index(kind) if kind in kinds else len(kinds), name != kind, name

    return {name: components[name] for name in sorted(components, key=place)}


@contextmanager
def files_may_be_missing() -> Iterator[dict[str, str]]:
    """Within this, `resolve` collects its complaints about missing files, and does not raise."""
    before = _MISSING.set(missing := dict[str, str]())
    try:
        yield missing
    finally:
        _MISSING.reset(before)


@contextmanager
def under(key: str) -> Iterator[None]:
    """Name a bad parameter by its path from the top of the config."""
    try:
        yield
    except ParameterError as error:
        raise LifelongError(f"{key}.{error}") from None


def with_kind(role: Role, entry: Mapping[str, Any]) -> dict[str, Any]:
    """`{encoder: {model: m}}` is another way to write `{kind: encoder, model: m}`."""
    if len(entry) == 1:
        ((name, parameters),) = entry.items()
        # The kind `subsets` has a parameter of the same name, which is what that key means.
        is_kind = name not in declared(role.kinds[name]) if name in role.kinds else ":" in name
        if is_kind and isinstance(parameters, dict | None):
            return {**(parameters or {}), "kind": name}
    return dict(entry)


def _plain(parameters: Mapping[str, Any], without: Container[str], key: str) -> dict[str, Any]:
    kept = {name: value for name, value in parameters.items() if name not in without}
    try:
        return json.loads(json.dumps(kept, allow_nan=False))
    except (TypeError, ValueError):
        raise LifelongError(
            f"{key}: parameters must be finite numbers, text, lists or maps"
        ) from None


def _listed_files(paths: list[Path], folder: Path, key: str) -> list[Path]:
    """The files of `depends_on`. A folder stands for every file in it."""
    files = []
    for path in (folder / path.expanduser() for path in paths):
        if not path.exists():
            raise LifelongError(f"{key}: there is no file or folder {path}")
        found = [path] if path.is_file() else sorted(path.rglob("*"))
        files += [file for file in found if file.is_file() and file.suffix != ".pyc"]
    return files


def _named_files(value: Any, folder: Path) -> list[Path]:
    """The files that a plug-in's text parameters name, from the config's folder or from here."""
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [file for item in items for file in _named_files(item, folder)]
    if not isinstance(value, str):
        return []
    # Unlike pathlib, os.path takes any text, however long or odd, as a path that does not exist.
    name = os.path.expanduser(value)  # noqa: PTH111
    places = dict.fromkeys([folder / name, Path(name).absolute()])
    return [path for path in places if os.path.isfile(path)]  # noqa: PTH113


def _locate(role: Role, kind: Any, key: str, folder: Path) -> Component:
    kind = next((name for name, built_in in role.kinds.items() if built_in is kind), kind)
    if isinstance(kind, str) and kind in role.kinds:
        return Component(kind, role.kinds[kind].__module__, role.kinds[kind].__name__)
    if role.needs is not None and callable(kind):
        source, name = getattr(kind, "__module__", None) or "__main__", name_of(kind)
        component = Component(f"{source}:{name}", source, name, str(folder), given={"kind": kind})
        return _with_needed_methods(role, component, key)
    if role.needs is None or not re.fullmatch(r".+:\w+", str(kind)):
        own = '; or your own, as "file.py:Name"' if role.needs else ""
        raise LifelongError(f"{key}.kind: {unknown('kind', kind, role.kinds)}{own}")
    source, _, attribute = kind.rpartition(":")
    if source.endswith(".py"):
        path = (folder / Path(source).expanduser()).resolve()
        if not path.is_file():
            raise LifelongError(f"{key}.kind: there is no file {path}")
        source, folder = str(path), path.parent
    component = Component(kind, source, attribute, str(folder))
    try:
        component.factory  # noqa: B018
    except (Exception, SystemExit) as error:  # importing runs the user's code
        raise LifelongError(
            f"{key}.kind: cannot load {kind} ({type(error).__name__}: {error})"
        ) from None
    return _with_needed_methods(role, component, key)


def _with_needed_methods(role: Role, component: Component, key: str) -> Component:
    for name in role.needs or ():
        if not hasattr(component.factory, name):
            raise LifelongError(f"{key}.kind: {component.kind} has no method {name}()")
    return component


def configurable(factory: Any, role: Role) -> list[inspect.Parameter]:
    named = [
        p for p in declared(factory).values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    return [p for p in named[role.positional :] if p.name not in role.supplied]


def _defaults(factory: Any, role: Role) -> dict[str, Any]:
    """Plain defaults, to put on record. A tunable parameter that is left out has none."""
    return {
        p.name: _as_declared(p.default, _hints(factory).get(p.name))
        for p in configurable(factory, role)
        if p.name not in getattr(factory, "grid", {})
        and (isinstance(p.default, int | str | None) or _is_finite(p.default))
    }


def _as_declared(default: Any, hint: Any) -> Any:
    """The default of `step: float = 1` is 1.0, as it is when a config spells it out."""
    return float(default) if type(default) is int and hint in (float, float | None) else default


def _is_finite(value: Any) -> bool:
    return isinstance(value, float) and math.isfinite(value)


class _Closed(Section):
    model_config = ConfigDict(arbitrary_types_allowed=True)


class _Open(_Closed):
    model_config = ConfigDict(extra="allow")


@cache
def _hints(factory: Any) -> dict[str, Any]:
    try:
        return get_type_hints(factory.__init__ if inspect.isclass(factory) else factory)
    except NameError:  # an annotation that is imported for type checkers only
        return {}


@cache
def _schema(factory: Any, role: Role) -> type[Section]:
    hints = _hints(factory)
    fields: dict[str, Any] = {
        # Aliases let a parameter have any name, even one that pydantic itself uses.
        f"parameter_{position}": (
            hints.get(p.name, Any),
            Field(... if p.default is p.empty else None, alias=p.name),
        )
        for position, p in enumerate(configurable(factory, role))
    }
    takes_any = any(p.kind is p.VAR_KEYWORD for p in declared(factory).values())
    return create_model("Parameters", __base__=_Open if takes_any else _Closed, **fields)
