"""The `datasets` section."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lifelong.config.component import Component
from lifelong.config.kinds import Role, resolve, under
from lifelong.config.sections import unknown
from lifelong.errors import LifelongError
from lifelong.likelihoods import USUAL
from lifelong.tasks import intents, published, synthetic, table, two_level

DATASET = Role(
    {
        "linear": synthetic.Linear,
        "planted": synthetic.Planted,
        "two_level": two_level.TwoLevel,
        "table": table.Table,
        "computer_survey": published.ComputerSurvey,
        "london_schools": published.LondonSchools,
        "landmine": published.Landmine,
        "intents": intents.Intents,
    }
)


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
    def classifies(self) -> bool:
        """Whether it is known to have two classes. For a table, only reading it would tell."""
        return getattr(self.source, "classification", False)

    @property
    def likelihood(self) -> str | None:
        """None if only reading the data tells whether it has numbers or two classes."""
        implied = USUAL[self.classifies] if self.is_described else None
        return getattr(self.source, "likelihood", None) or implied


def resolve_source(
    role: Role, name: str, entry: Mapping[str, Any], default: str, key: str, folder: Path
) -> Dataset:
    """A dataset, or with another role any other source of data, such as a ready loss matrix."""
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
