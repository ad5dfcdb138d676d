"""The `datasets` section."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lifelong.config.component import Component
from lifelong.config.kinds import Role, factory_of, resolve, under
from lifelong.config.sections import unknown
from lifelong.datasets import digits, intents, published, synthetic, table, two_level
from lifelong.datasets.yielded import Yielded, split_options
from lifelong.errors import LifelongError
from lifelong.likelihoods import USUAL
from lifelong.parameters import declared

DATASET = Role(
    {
        "linear": synthetic.Linear,
        "planted": synthetic.Planted,
        "drifting": synthetic.Drifting,
        "two_level": two_level.TwoLevel,
        "table": table.Table,
        "computer_survey": published.ComputerSurvey,
        "london_schools": published.LondonSchools,
        "landmine": published.Landmine,
        "intents": intents.Intents,
        "digits": digits.Digits,
    },
    needs=("__call__",),
)
OWN_STREAM = Role({}, positional=1, needs=DATASET.needs)
YIELDED = Role({"yielded": Yielded})


@dataclass(frozen=True)
class Dataset:
    """`source` is the object that loads the data. Making it reads no rows."""

    name: str
    component: Component
    source: Any

    @property
    def is_described(self) -> bool:
        """Whether its size and kind of target are known unread. If not, the size is a guess."""
        return self.component.is_built_in and not self.component.files

    @property
    def likelihood(self) -> str | None:
        """None if only reading the data tells whether it has numbers or two classes."""
        implied = USUAL[getattr(self.source, "classification", False)]
        return getattr(self.source, "likelihood", None) or (implied if self.is_described else None)


def resolve_source(
    role: Role, name: str, entry: Mapping[str, Any], default: str, key: str, folder: Path
) -> Dataset:
    """A dataset, or with another role any other source of data, such as a ready loss matrix."""
    if role.needs and factory_of(role, entry, default, key, folder) not in role.kinds.values():
        return _own_stream(name, entry, default, key, folder)
    component = resolve(role, entry, default, key, folder)
    with under(key):
        source = component.factory(**component.arguments)
    if hasattr(source, "identity"):
        component = replace(component, identity=source.identity())
    return Dataset(name, component, source)


def named_dataset(datasets: Mapping[str, Dataset], name: str, key: str) -> Dataset:
    if name not in datasets:
        raise LifelongError(f"{key}.dataset: {unknown('dataset', name, datasets)}")
    return datasets[name]


def _own_stream(
    name: str, entry: Mapping[str, Any], default: str, key: str, folder: Path
) -> Dataset:
    function = factory_of(OWN_STREAM, entry, default, key, folder)
    if not declared(function):
        raise LifelongError(f"{key}.kind: must take a random generator first, as stream(rng, ...)")
    options, entry = split_options(function, entry)
    component = resolve(OWN_STREAM, entry, default, key, folder)
    treatment = resolve_source(YIELDED, name, options, "yielded", key, folder)
    checked = {option: treatment.component.parameters[option] for option in options}
    component = replace(component, parameters=component.parameters | checked)
    return Dataset(name, component, treatment.source)
