"""A swept setting in a reader's words."""

import re
from collections.abc import Callable

NOUNS = {
    "active": "number of atoms per task",
    "agent_spread": "spread between agents",
    "agents": "number of agents",
    "atoms": "number of atoms",
    "awake": "share of agents awake",
    "count": "number of representations",
    "em_steps": "number of EM steps",
    "exchanges": "number of exchanges",
    "iterations": "number of iterations",
    "levels": "number of levels",
    "link_failure": "share of links that fail",
    "link_lifetime": "lifetime of a link",
    "lipschitz": "Lipschitz constant",
    "min_samples": "least number of rows per task",
    "predictors": "number of predictors",
    "ridge": "ridge penalty",
    "rounds": "number of rounds",
    "samples": "number of rows per task",
    "shots": "number of shots",
    "switches": "number of switches",
    "task_spread": "spread between tasks",
    "tasks": "number of tasks",
    "train_fraction": "share of rows that train",
}
ALREADY_NOUNS = {
    "dataset", "delay", "dimension", "drift", "dropout", "feedback", "gap", "graph", "kind",
    "learner", "learning_rate", "likelihood", "loss", "loss_bound", "memory", "noise", "penalty",
    "radius", "rank", "representations", "shrinkage", "sparsity", "split", "spread", "step",
    "tolerance",
}  # fmt: skip
"""Any other key, such as one of a user's own class, is quoted, since it may be any kind of word."""


def split_key(key: str) -> tuple[str, str, list[str]]:
    """A swept key's section, its entry, and its path there. A method counts as an algorithm.

    >>> split_key("transfer.survey.methods.colla.rounds")
    ('algorithms', 'colla', ['rounds'])
    """
    section, owner, *path = re.sub(r"\[(\d+)\]", r".\1", key).split(".")
    if len(path) > 1 and path[0] in ("methods", "algorithms"):
        return "algorithms", path[1], path[2:]
    return section, owner, path


def is_of_the_data(key: str) -> bool:
    """Whether a setting changes the problem, and not the way in which it is solved."""
    section, _, path = split_key(key)
    return section == "datasets" or path[:1] in (["dataset"], ["losses"], ["forecasts"], ["loss"])


def in_words(key: str, label: Callable[[str], str]) -> str:
    """What can follow "the". `label` gives what readers call an algorithm or a method.

    >>> in_words("transfer.t.methods.private.awake", str.title)
    'share of agents awake in Private'
    >>> in_words("scenarios.s.representations.1.frozen", str.title)
    'setting "frozen" of representation 2'
    """
    section, entry, path = split_key(key)
    if path and path[-1].isdecimal():
        whole = re.sub(r"(\.\d+|\[\d+\])$", "", key)
        return f"entry {int(path[-1]) + 1} of the {in_words(whole, label)}"
    *parents, setting = path or [""]
    owners = [label(entry)] if section == "algorithms" else []
    if parents[:1] == ["representations"] and parents[1:]:
        item = parents[-1]
        owners = [f"representation {int(item) + 1}" if item.isdecimal() else item]
    elif parents[:1] in (["learner"], ["features"], ["representation"], ["representations"]):
        owners.insert(0, f"the {parents[0]}")
    if setting == "dimension" and is_of_the_data(key):
        words = "number of features"
    elif setting in ALREADY_NOUNS:
        words = setting.replace("_", " ")
    else:
        words = NOUNS.get(setting, f'setting "{setting}"' if setting else "entry")
    link = "in" if " of " in words else "of"
    return f"{words} {link} {' of '.join(owners)}" if owners else words
