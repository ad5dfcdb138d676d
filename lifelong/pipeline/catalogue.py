"""What each `kind` in a config means, and the check of an entry against its class's signature."""

import inspect
import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ConfigDict, Field, create_model

import lifelong.collective
import lifelong.meta
import lifelong.within
from lifelong.errors import LifelongError
from lifelong.meta import streams
from lifelong.parameters import ParameterError, by_module, check_ranges, declared
from lifelong.pipeline.component import Component
from lifelong.pipeline.schema import Section, unknown, validate
from lifelong.tasks import published, synthetic, table
from lifelong.within import learned, representations


@dataclass(frozen=True, eq=False)
class Role:
    """The workflow passes the first `positional` arguments, and any `supplied` by name.

    A user's own kind must have the attributes in `needs`; with None, there can be none.
    """

    kinds: Mapping[str, Any] = field(repr=False)
    positional: int = 0
    supplied: tuple[str, ...] = ()
    needs: tuple[str, ...] | None = None


DATASET = Role(
    {
        "linear": synthetic.Linear,
        "planted": synthetic.Planted,
        "table": table.Table,
        "computer_survey": published.ComputerSurvey,
        "london_schools": published.LondonSchools,
        "landmine": published.Landmine,
    }
)
LOSSES = Role(
    {
        "table": table.LossTable,
        "gap": streams.Gap,
        "switching": streams.Switching,
        "deterministic": streams.Deterministic,
    }
)
REPRESENTATIONS = Role(
    {
        "identity": representations.Identity,
        "drop_one": representations.DropOne,
        "alternating": representations.Alternating,
        "subsets": representations.Subsets,
        "random_projections": representations.RandomProjections,
        "learned": learned.Learned,
    },
    positional=1,
    supplied=("intercept", "rng"),
    needs=("__call__",),
)
LEARNER = Role(
    by_module(vars(lifelong.within), lifelong.within.Learner),
    positional=3,
    supplied=("loss",),
    needs=("predict", "update"),
)
ALGORITHM = Role(
    by_module(vars(lifelong.meta), lifelong.meta.MetaAlgorithm),
    positional=3,
    supplied=("loss_bound",),
    needs=("weights", "update"),
)
METHOD = Role(
    by_module(vars(lifelong.collective), lifelong.collective.TransferMethod),
    supplied=("n_agents", "classification", "fit_intercept", "random_state"),
    needs=("partial_fit", "predict"),
)


def resolve(
    role: Role, entry: Mapping[str, Any], default: str, key: str, folder: Path
) -> Component:
    """The component that the entry at `key` describes. Paths are relative to `folder`."""
    given = dict(entry)
    component = _locate(role, given.pop("kind", default), key, folder)
    factory = component.factory
    for name in given.keys() & set(role.supplied):
        raise LifelongError(f"{key}.{name}: comes from the scenario or study; set it there")
    validated = validate(_schema(factory, role), given, key).model_dump(
        by_alias=True, exclude_unset=True
    )
    with under(key):
        check_ranges(factory, validated)

    files = {name: folder / v.expanduser() for name, v in validated.items() if isinstance(v, Path)}
    for name, path in files.items():
        if not path.is_file():
            raise LifelongError(f"{key}.{name}: there is no file {path}")
    parameters = _defaults(factory, role) | validated
    try:
        text = json.dumps({k: v for k, v in parameters.items() if k not in files}, allow_nan=False)
    except (TypeError, ValueError):
        raise LifelongError(
            f"{key}: parameters must be finite numbers, text, lists or maps"
        ) from None
    return replace(
        component, parameters=json.loads(text), files={k: str(v) for k, v in files.items()}
    )


@contextmanager
def under(key: str) -> Iterator[None]:
    """Name a bad parameter by its path from the top of the config."""
    try:
        yield
    except ParameterError as error:
        raise LifelongError(f"{key}.{error}") from None


def _locate(role: Role, kind: Any, key: str, folder: Path) -> Component:
    if isinstance(kind, str) and kind in role.kinds:
        return Component(kind, role.kinds[kind].__module__, role.kinds[kind].__name__)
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
        factory = component.factory
    except Exception as error:  # importing runs the user's code
        raise LifelongError(
            f"{key}.kind: cannot load {kind} ({type(error).__name__}: {error})"
        ) from None
    for name in role.needs:
        if not hasattr(factory, name):
            raise LifelongError(f"{key}.kind: {kind} has no method {name}()")
    return component


def _configurable(factory: Any, role: Role) -> list[inspect.Parameter]:
    named = [
        p for p in declared(factory).values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    return [p for p in named[role.positional :] if p.name not in role.supplied]


def _defaults(factory: Any, role: Role) -> dict[str, Any]:
    """Plain defaults, to put on record. A tunable parameter that is left out has none."""
    return {
        p.name: p.default
        for p in _configurable(factory, role)
        if p.name not in getattr(factory, "grid", {})
        and (isinstance(p.default, int | str | None) or _is_finite(p.default))
    }


def _is_finite(value: Any) -> bool:
    return isinstance(value, float) and math.isfinite(value)


class _Closed(Section):
    model_config = ConfigDict(arbitrary_types_allowed=True)


class _Open(_Closed):
    model_config = ConfigDict(extra="allow")


@cache
def _schema(factory: Any, role: Role) -> type[Section]:
    try:
        hints = get_type_hints(factory.__init__ if inspect.isclass(factory) else factory)
    except NameError:  # an annotation that is imported for type checkers only
        hints = {}
    fields: dict[str, Any] = {
        # Aliases let a parameter have any name, even one that pydantic itself uses.
        f"parameter_{position}": (
            hints.get(p.name, Any),
            Field(... if p.default is p.empty else None, alias=p.name),
        )
        for position, p in enumerate(_configurable(factory, role))
    }
    takes_any = any(p.kind is p.VAR_KEYWORD for p in declared(factory).values())
    return create_model("Parameters", __base__=_Open if takes_any else _Closed, **fields)
