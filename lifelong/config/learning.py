"""The keys of a scenario that say how its tasks are learned: its methods and representations."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lifelong.config.component import Component
from lifelong.config.datasets import Dataset
from lifelong.config.methods import Method, Resolver
from lifelong.config.sections import Entries, Entry, Section, as_list
from lifelong.config.text import has_text, resolve_encoder
from lifelong.errors import LifelongError
from lifelong.parameters import declared
from lifelong.tasks.limits import MAX_LOSSES
from lifelong.within import text
from lifelong.within.carried import Carried, family_of
from lifelong.within.losses import Loss, loss_for


class LearningKeys(Section):
    """With no `methods` or `representations`, text gets `hashed_text`, and others `drop_one`."""

    methods: Entries | None = None
    representations: Annotated[list[Entry], BeforeValidator(as_list), Field(min_length=1)] = []
    learner: Entry = {}


@dataclass(frozen=True)
class Learning:
    """What turns a dataset's tasks into a loss matrix.

    `encoders` are the pretrained models, under the names that the representations give them.
    """

    entries: list[Method]
    loss: Loss | None
    expected_loss: Loss
    encoders: dict[str, Component]

    @property
    def has_methods(self) -> bool:
        return any(entry.is_listed for entry in self.entries)

    @property
    def has_best_loss(self) -> bool:
        """The best fixed predictor in hindsight is linear, and no yardstick for a whole method."""
        return not any(entry.is_whole for entry in self.entries)

    @property
    def namings(self) -> list[str | None]:
        """What each entry's columns are called, where their family's own names do not serve."""
        families = [entry.features for entry in self.entries if not entry.is_listed]
        return [
            entry.name if entry.is_listed else entry.label or _name(entry.features, families)
            for entry in self.entries
        ]

    def count(self, n_features: int) -> int:
        """K, the number of columns."""
        return sum(1 if entry.is_whole else entry.shape(n_features)[0] for entry in self.entries)


def resolve_learning(
    section: LearningKeys, data: Dataset, loss: Any, key: str, folder: Path
) -> Learning:
    try:
        expected_loss = loss_for(data.likelihood, loss) if data.likelihood else loss or "square"
    except LifelongError as error:
        raise LifelongError(f"{key}: {error}") from None
    resolver, where = (
        Resolver(section.learner, data, expected_loss, key, folder),
        f"{key}.representations",
    )
    usual = [] if section.methods else [{"kind": "hashed_text" if has_text(data) else "drop_one"}]
    entries = [resolver.family(entry, None, where) for entry in section.representations or usual]
    entries += [resolver.method(name, entry) for name, entry in (section.methods or {}).items()]
    if section.learner and all(entry.is_whole for entry in entries):
        raise LifelongError(
            f"{key}.learner: has no use here, since each of the `methods` has its own way of "
            "learning. To compare a learner with them, list it among them."
        )
    models = [e.features.parameters["model"] for e in entries if e.features.factory is text.Encoded]
    encoders = {model: resolve_encoder(model, where, folder) for model in models}
    learning, size = Learning(entries, loss, expected_loss, encoders), data.source.size()
    if data.is_described and size.tasks * learning.count(size.features) > MAX_LOSSES:
        raise LifelongError(f"{where}: tasks x representations may be at most {MAX_LOSSES:,}")
    return learning


def _name(component: Component, components: list[Component]) -> str | None:
    """For a class that carries state, its kind and the parameters that set it apart from a twin."""
    if family_of(component.factory) is not Carried:
        return None
    twins = [other.parameters for other in components if other.kind == component.kind]
    settings = [
        f"{key} {value:g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in component.parameters.items()
        if any(twin.get(key) != value for twin in twins)
        and value != getattr(declared(component.factory).get(key), "default", None)
    ]
    return ", ".join([component.kind.rpartition(":")[2], *settings])
