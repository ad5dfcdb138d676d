"""What all sections of a config share: names, entries, and errors that name their key."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from lifelong.config.component import name_of
from lifelong.errors import LifelongError, listed

NAME = r"[^\W_][\w-]*"
"""Names become parts of file names and Snakemake wildcards."""


def _check_name(name: str) -> str:
    if not re.fullmatch(NAME, name) or len(name.encode()) > 80:
        raise ValueError(
            "a name is letters and digits, with _ and - after the first, and at most 80 bytes"
        )
    return name


def as_entry(value: Any) -> Any:
    """An entry may be left empty, or be just its kind."""
    if isinstance(value, str) or callable(value):
        return {"kind": value}
    return {} if value is None else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def by_name(entries: Any) -> Any:
    """Named entries may be given as a list: `[stl, {colla: {graph: line}}]`."""
    if not isinstance(entries, list | str):
        return entries
    named: dict[str, Any] = {}
    for item in as_list(entries):
        if not isinstance(item, dict):
            item = {name_of(item): item} if callable(item) else {str(item): None}
        for name, entry in item.items():
            if name in named:
                raise ValueError(f"{name!r} is listed twice")
            named[name] = entry
    return named


Name = Annotated[str, AfterValidator(_check_name)]
Entry = Annotated[dict[str, Any], BeforeValidator(as_entry)]
Entries = Annotated[dict[Name, Entry], BeforeValidator(by_name), Field(min_length=1)]
Label = Annotated[str, Field(min_length=1, max_length=200)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {} if given is None else given
        if cls.model_config["extra"] == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in sorted(given.keys() - set(known)):
                raise ValueError(unknown("key", key, known))
        return given

    @field_validator("*", mode="wrap")
    @classmethod
    def _no_truth_as_number(cls, given: Any, validate: Any) -> Any:
        value = validate(given)
        if isinstance(given, bool) and not isinstance(value, bool):
            raise ValueError(f"expected a number, found {str(given).lower()}")
        return value


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], given: Any, *where: str) -> Model:
    """Validate, and name each bad key by its path from the top of the config."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems: dict[str, str] = {}
        for each in error.errors():
            message = each["msg"].removeprefix("Value error, ")
            if each["type"] not in ("missing", "value_error"):
                message += f"; found {each['input']!r:.80}"
            # The other parts of a location name the members of a union.
            keys = [str(part) for part in each["loc"] if re.fullmatch(r"[^\[\]]+", str(part))]
            problems.setdefault(".".join([*where, *keys]), message)
        lines = [f"{key}: {message}" if key else message for key, message in problems.items()]
        raise LifelongError("\n".join(lines[:10])) from None


def unknown(what: str, found: object, known: Iterable[str]) -> str:
    """A message for a misspelt name.

    >>> unknown("key", "sedes", ["seeds", "output"])
    "unknown key 'sedes'; did you mean 'seeds'? Known: output, seeds"
    """
    known = sorted(known)
    close = get_close_matches(str(found).lower(), known, n=1)
    hint = f"; did you mean {close[0]!r}?" if close else "."
    return f"unknown {what} {found!r}{hint} Known: {listed(known) or 'none'}"
