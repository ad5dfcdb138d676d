"""One entry of a scenario: a whole method, a learner, or a family of representations."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

import lifelong.within.methods
from lifelong.config.component import Component
from lifelong.config.datasets import Dataset
from lifelong.config.kinds import Role, configurable, factory_of, resolve, under
from lifelong.config.sections import Entry, Section, unknown, validate
from lifelong.config.text import has_text
from lifelong.errors import LifelongError, listed
from lifelong.likelihoods import named
from lifelong.parameters import build, by_module, declared
from lifelong.within import learned, learned_prior, representations, text, unit_vectors
from lifelong.within.carried import Carried, family_of
from lifelong.within.grid import Candidate, candidates_of, grids_of, spelt
from lifelong.within.losses import Loss
from lifelong.within.tuning import is_whole
from lifelong.within.unit_vectors import UnitVectors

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
    REPRESENTATIONS,
    supplied=(*REPRESENTATIONS.supplied, "loss", "n_classes"),
    needs=("transform", "end_task"),
)
LEARNER = Role(
    by_module(vars(lifelong.within), lifelong.within.Learner),
    positional=3,
    supplied=("loss",),
    needs=("predict", "update"),
)
METHODS = Role(
    by_module(vars(lifelong.within.methods), lifelong.within.methods.OnlineMethod),
    positional=2,
    supplied=("loss", "intercept", "n_classes"),
    needs=("begin_task", "predict", "update", "end_task"),
)


class _MethodKeys(Section):
    """The keys that any method may have, beside its own parameters."""

    features: Entry | None = None
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}


@dataclass(frozen=True)
class Method:
    """What has cached losses of its own: a `learner`, or a whole method, on some `features`.

    With no `grid`, each of the features' representations is a column of the loss matrix. With one,
    which holds the values that the config adds to the class's own, there is a single column that
    is tuned online. `name` is its key under `methods`, or else its kind.
    """

    name: str
    label: str | None
    features: Component
    learner: Component
    grid: dict[str, list[Any]] | None = None
    is_listed: bool = False  # under `methods`, and not under `representations`
    has_many_classes: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether it is one column that is tuned as a whole, and not a family of columns."""
        return self.grid is not None

    def shape(self, n_features: int) -> tuple[int, int]:
        """The number of its features' representations, and their number of features."""
        return family_of(self.features.factory).shape(n_features, **self.features.parameters)

    def candidates(self) -> list[Candidate]:
        return candidates_of(self.learner.factory, self._fixed(), self.grid or {})

    def tuned_values(self) -> dict[str, list[Any]]:
        """For each parameter that is tuned, its values as JSON can hold them."""
        grids = grids_of(self.learner.factory, self._fixed(), self.grid or {})
        values = {name: each for grid in grids for name, each in grid.items()}
        return json.loads(json.dumps(values, default=spelt))

    def _fixed(self) -> dict[str, Any]:
        return self.learner.arguments | {"n_classes": self.has_many_classes}


@dataclass(frozen=True)
class Resolver:
    """Checks the entries of the scenario at `key`, which has this `learner`, `data` and `loss`."""

    learner: dict[str, Any]
    data: Dataset
    loss: Loss
    key: str
    folder: Path

    @property
    def has_many_classes(self) -> bool:
        return named(self.data.likelihood).has_many_classes

    def family(self, entry: dict[str, Any], name: str | None, key: str) -> Method:
        """A family of representations, with the scenario's learner."""
        if self.has_many_classes:
            raise self._needs_whole_method(key, "the `learner` of a representation")
        features, where = self._features(entry, key), f"{self.key}.learner"
        learner = resolve(LEARNER, self.learner, "ogd", where, self.folder)
        self._try(learner, {}, where)
        given = self.learner.get(learner.kind) or self.learner
        if "radius" not in given and issubclass(family_of(features.factory), UnitVectors):
            learner = _without(learner, ["radius"] if learner.is_built_in else [])
        own_name = name or re.sub(r"\W", "", features.kind.rpartition(":")[2])
        return Method(own_name, features.label, features, learner, is_listed=name is not None)

    def method(self, name: str, entry: dict[str, Any]) -> Method:
        """An entry under `methods`, which may also be a learner or a representation."""
        key, entry = f"{self.key}.methods.{name}", {"kind": name, **entry}
        any_kind = Role({**REPRESENTATIONS.kinds, **LEARNER.kinds, **METHODS.kinds}, needs=())
        if entry["kind"] == name and name not in any_kind.kinds:
            known = {*METHODS.kinds, *LEARNER.kinds}
            raise LifelongError(
                f'{key}: {unknown("method", name, known)}; or your own, as {{kind: "file.py:Name"}}'
            )
        factory = factory_of(any_kind, entry, name, key, self.folder)
        if not hasattr(factory, "predict") and (
            hasattr(factory, "transform") or family_of(factory) is not Carried
        ):
            return self.family(entry, name, key)
        is_learner = "n_samples" in declared(factory) and not is_whole(factory)
        role = LEARNER if is_learner else METHODS
        is_able = "n_classes" in declared(factory) or factory not in METHODS.kinds.values()
        if self.has_many_classes and (is_learner or not is_able):
            raise self._needs_whole_method(key, factory.__name__)
        own = {parameter.name for parameter in configurable(factory, role)}
        shared = {k: entry.pop(k) for k in _MethodKeys.model_fields if k in entry and k not in own}
        keys = validate(_MethodKeys, shared, key)
        has_numbers = self.data.source.size().features and not has_text(self.data)
        usual = {"kind": "identity" if has_numbers else "hashed_text"}
        features = self._features(keys.features or usual, f"{key}.features")
        learner, grid = self._tuned(role, entry, keys.grid, key)
        if role is LEARNER and learner.is_built_in and "radius" not in entry:
            learner = _without(learner, ["radius"])
        method = Method(
            name,
            learner.label,
            features,
            learner,
            grid,
            is_listed=True,
            has_many_classes=self.has_many_classes,
        )
        with under(key):
            candidates = method.candidates()
        for candidate in candidates if grid or role is LEARNER else candidates[:1]:
            self._try(learner, candidate.settings, key)
        return method

    def _tuned(
        self, role: Role, entry: dict[str, Any], given: dict[str, list[Any]], key: str
    ) -> tuple[Component, dict[str, list[Any]]]:
        """The class with its fixed parameters, and the checked values of the config's grid."""
        if twice := sorted(given.keys() & entry.keys()):
            raise LifelongError(f"{key}.{twice[0]}: is also in `grid`; give it in only one place")
        factory = factory_of(role, entry, "", key, self.folder)
        with under(key):
            grids = grids_of(factory, {"n_classes": self.has_many_classes}, given)
        tuned = {
            name: each[0] for grid in grids for name, each in grid.items() if name not in entry
        }
        takes_any = any(p.kind is p.VAR_KEYWORD for p in declared(factory).values())
        known = {parameter.name: parameter for parameter in configurable(factory, role)}
        if not takes_any and (strangers := sorted(tuned.keys() - known.keys())):
            raise LifelongError(f"{key}.grid: {unknown('parameter', strangers[0], known)}")
        # A tuned parameter needs no default, so one of its values stands in for the check.
        required = {name for name, each in known.items() if each.default is each.empty}
        entry = {name: value for name, value in tuned.items() if name in required} | entry
        component = resolve(role, entry, "", key, self.folder)

        def checked(name: str, value: Any) -> Any:
            tried = resolve(role, entry | {name: value}, "", f"{key}.grid", self.folder)
            if name not in tried.parameters:
                raise LifelongError(f"{key}.grid.{name}: a file cannot be tuned")
            return tried.parameters[name]

        grid = {name: [checked(name, value) for value in values] for name, values in given.items()}
        return _without(component, tuned), grid

    def _features(self, entry: dict[str, Any], key: str) -> Component:
        default, folder = "subsets" if "subsets" in entry else "drop_one", self.folder
        is_carried = family_of(factory_of(REPRESENTATIONS, entry, default, key, folder)) is Carried
        component = resolve(CARRIED if is_carried else REPRESENTATIONS, entry, default, key, folder)
        with under(key):
            family_of(component.factory).check_input(
                component.kind, self.data.source.size().features, has_text(self.data)
            )
        takes_classes = "n_classes" in declared(component.factory)
        takes_classes &= not hasattr(component.factory, "start")
        if self.has_many_classes and is_carried and not takes_classes:
            raise LifelongError(
                f"{key}: the dataset {self.data.name!r} has many classes, which the representation "
                f"{component.kind} cannot learn from. Use fixed features, such as `identity` or "
                "`random_features`, or a class with a parameter `n_classes` and no `start`."
            )
        return component

    def _needs_whole_method(self, key: str, unable: str) -> LifelongError:
        able = [kind for kind, each in METHODS.kinds.items() if "n_classes" in declared(each)]
        return LifelongError(
            f"{key}: the dataset {self.data.name!r} has many classes, and {unable} takes only "
            f"numbers or two classes. Under the scenario's `methods`, list any of {listed(able)}, "
            "or a whole method of your own. Each may have a representation as its `features`."
        )

    def _try(self, learner: Component, settings: dict[str, Any], key: str) -> None:
        """A built-in class refuses settings that do not go together."""
        if learner.is_built_in:
            sizes = (1,) if is_whole(learner.factory) else (1, 1)
            context = {"loss": self.loss, "n_classes": 3 if self.has_many_classes else 0}
            with under(key):
                build(learner.factory, *sizes, if_declared=context, **learner.arguments | settings)


def _without(component: Component, names: Container[str]) -> Component:
    """Parameters that are left out are tuned, or for a radius chosen to suit the features."""
    kept = {name: value for name, value in component.parameters.items() if name not in names}
    return replace(component, parameters=kept)
