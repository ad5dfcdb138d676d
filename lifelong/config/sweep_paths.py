"""The dotted path by which a sweep names one setting of a config."""

import re
from typing import Any

from lifelong.config.kinds import with_kind
from lifelong.config.methods import LEARNER, REPRESENTATIONS
from lifelong.config.sections import as_entry, as_list, by_name, unknown
from lifelong.errors import LifelongError, listed

SECTIONS = ("datasets", "scenarios", "algorithms", "transfer")
NAMED_ENTRIES = ("methods", "algorithms")
ROLES = {"representations": REPRESENTATIONS, "features": REPRESENTATIONS, "learner": LEARNER}
"""The keys whose entries have no name, and may be written as `{kind: {parameters}}`."""


def assign(config: dict[str, Any], path: str, value: Any) -> None:
    """Set the setting at a path. An item of a list goes by its place from 0, its kind or its label.

    >>> config = {"scenarios": {"s": {"representations": ["identity", {"learned": {"rank": 1}}]}}}
    >>> assign(config, "scenarios.s.representations.learned.rank", 2)
    >>> config["scenarios"]["s"]["representations"][1]
    {'rank': 2, 'kind': 'learned'}
    """
    section, *keys = re.sub(r"\[(\d+)\]", r".\1", path).split(".")
    if section not in SECTIONS or not keys or (len(keys) == 2 and keys[1] in NAMED_ENTRIES):
        raise LifelongError(f"{path} must name a setting within one of {', '.join(SECTIONS)}")
    node, walked = config.get(section) or {}, [section]
    for depth, key in enumerate(keys, 1):
        is_last = depth == len(keys)
        if isinstance(node, dict) and key == node.get("kind") and not is_last:
            continue  # The path follows the spelling {kind: {parameters}}.
        place = _place(node, walked, key, keys[depth:], path)
        if is_last:
            node[place] = value
            return
        parent = walked[-1] if isinstance(node, list) else key
        node[place] = _written_out(node[place], parent, isinstance(node, list), keys[depth])
        node, walked = node[place], [*walked, key]


def _written_out(value: Any, key: str, is_item: bool, next_key: str) -> Any:
    """The value under `key`, or an item of the list there, without any of a config's shorthands."""
    if not is_item and key in NAMED_ENTRIES:
        return by_name(value or {})
    if not is_item and key == "representations":
        is_one_entry = value and not isinstance(value, list) and not next_key.isdecimal()
        if not is_one_entry:
            return as_list(value or [])
    entry = as_entry(value)
    return with_kind(ROLES[key], entry) if key in ROLES and isinstance(entry, dict) else entry


def _place(node: Any, walked: list[str], key: str, rest: list[str], path: str) -> Any:
    """Where `key` leads in a map or a list. A setting may be new, but an entry must exist."""
    if isinstance(node, list):
        return _place_in_list(node, ".".join(walked), key, rest)
    if not isinstance(node, dict):
        raise LifelongError(f"{path}: {walked[-1]!r} has no setting {key!r}")
    if key not in node and (len(walked) == 1 or (len(walked) == 3 and walked[2] in NAMED_ENTRIES)):
        if len(walked) > 1 and key.isdecimal() and int(key) < len(node):
            return list(node)[int(key)]
        raise LifelongError(f"{path}: {unknown('entry', key, node)}")
    node.setdefault(key, None)
    return key


def _place_in_list(items: list[Any], where: str, key: str, rest: list[str]) -> int:
    if key.isdecimal() and int(key) < len(items):
        return int(key)
    names = list(map(_names, items))
    if len(matches := [place for place, known in enumerate(names) if key in known]) == 1:
        return matches[0]
    if not items:
        raise LifelongError(f"{where} is left to its default. List its items in the config.")
    setting = rest or ([] if key.isdecimal() else [key])
    paths = [
        ".".join([where, str(place), *setting]) + (f" for {known[0]}" if known else "")
        for place, known in enumerate(names)
    ]
    problem = f"{len(matches)} of its items are" if matches else "none of its items is"
    raise LifelongError(
        f"{where} is a list, and {problem} called {key!r}. Name an item by its place, which "
        f"counts from 0: {listed(paths, 6)}"
    )


def _names(item: Any) -> list[str]:
    """An entry's label and kind. A user's "file.py:Name" goes by its name, which has no dot."""
    entry = as_entry(item)
    if not isinstance(entry, dict):
        return []
    entry = with_kind(REPRESENTATIONS, entry)
    names = [entry.get("label"), entry.get("kind")]
    return [getattr(name, "__name__", str(name)).rpartition(":")[2] for name in names if name]
