"""The keys of a scenario that say how each task is learned under each representation."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

import lifelong.within
from lifelong.config.component import Component
from lifelong.config.datasets import Dataset
from lifelong.config.kinds import Role, factory_of, resolve, under
from lifelong.config.sections import Entry, Section, as_list
from lifelong.config.text import has_text, resolve_encoder
from lifelong.errors import LifelongError
from lifelong.parameters import by_module
from lifelong.tasks.limits import MAX_LOSSES
from lifelong.within import learned, learned_prior, representations, text, unit_vectors
from lifelong.within.carried import Carried, family_of
from lifelong.within.losses import Loss, loss_for

REPRESENTATIONS = Role(
    {
        "identity": representations.Identity,
        "drop_one": representations.DropOne,
        "alternating": representations.Alternating,
        "subsets": representations.Subsets,
        "random_projections": representations.RandomProjections,
        "random_features": unit_vectors.RandomFeatures,
        "learned": learned.Learned,
        "learned_prior": learned_prior.LearnedPrior,
        "hashed_text": text.Hashed,
        "encoder": text.Encoded,
    },
    positional=1,
    supplied=("intercept", "rng", "task_texts", "stored_vectors"),
    needs=("__call__",),
)
CARRIED = replace(
    REPRESENTATIONS, supplied=(*REPRESENTATIONS.supplied, "loss"), needs=("transform", "end_task")
)
LEARNER = Role(
    by_module(vars(lifelong.within), lifelong.within.Learner),
    positional=3,
    supplied=("loss",),
    needs=("predict", "update"),
)


class LearningKeys(Section):
    """Without `representations`, a dataset with text gets `hashed_text`, and others `drop_one`."""

    representations: Annotated[list[Entry], BeforeValidator(as_list), Field(min_length=1)] = []
    learner: Entry = {}


@dataclass(frozen=True)
class Learning:
    """What turns a dataset's tasks into a loss matrix.

    `encoders` are the pretrained models, under the names that the representations give them.
    """

    representations: list[Component]
    learner: Component
    loss: Loss | None
    expected_loss: Loss
    encoders: dict[str, Component]

    def shapes(self, n_features: int) -> list[tuple[int, int]]:
        """For each family, its number of representations and their number of features."""
        return [
            family_of(f.factory).shape(n_features, **f.parameters) for f in self.representations
        ]

    def count(self, n_features: int) -> int:
        """K, the number of representations."""
        return sum(count for count, _ in self.shapes(n_features))


def resolve_learning(
    section: LearningKeys, data: Dataset, loss: Any, key: str, folder: Path
) -> Learning:
    where = f"{key}.representations"
    entries = section.representations or [{"kind": "hashed_text" if has_text(data) else "drop_one"}]
    families = [_resolve_family(entry, data, where, folder) for entry in entries]
    try:
        expected_loss = loss_for(data.likelihood, loss) if data.likelihood else loss or "square"
    except LifelongError as error:
        raise LifelongError(f"{key}: {error}") from None
    learner = resolve(LEARNER, section.learner, "ogd", f"{key}.learner", folder)
    if learner.is_built_in:
        with under(f"{key}.learner"):
            learner.factory(1, 1, loss=expected_loss, **learner.arguments)
    if any(issubclass(family_of(family.factory), unit_vectors.UnitVectors) for family in families):
        learner = _without_default_radius(learner, section.learner)
    models = [f.parameters["model"] for f in families if f.factory is text.Encoded]
    encoders = {model: resolve_encoder(model, where, folder) for model in models}
    learning, size = Learning(families, learner, loss, expected_loss, encoders), data.source.size()
    if data.is_described and size.tasks * learning.count(size.features) > MAX_LOSSES:
        raise LifelongError(f"{where}: tasks x representations may be at most {MAX_LOSSES:,}")
    return learning


def _resolve_family(entry: dict[str, Any], data: Dataset, key: str, folder: Path) -> Component:
    default = "subsets" if "subsets" in entry else "drop_one"
    is_carried = family_of(factory_of(REPRESENTATIONS, entry, default, key, folder)) is Carried
    component = resolve(CARRIED if is_carried else REPRESENTATIONS, entry, default, key, folder)
    with under(key):
        family_of(component.factory).check_input(
            component.kind, data.source.size().features, has_text(data)
        )
    return component


def _without_default_radius(learner: Component, entry: dict[str, Any]) -> Component:
    """A radius that the user left out is then chosen for each family of representations."""
    if not learner.is_built_in or "radius" in (entry.get(learner.kind) or entry):
        return learner
    others = {name: value for name, value in learner.parameters.items() if name != "radius"}
    return replace(learner, parameters=others)
