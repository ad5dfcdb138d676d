"""The settings that online and offline CoLLA share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.collective.cost import Cost, StudySize
from lifelong.collective.dictionary import DictionaryMethod
from lifelong.collective.links import NetworkedMethod

if TYPE_CHECKING:
    from lifelong.collective.consensus import Consensus

Rounds = Annotated[int, Interval(ge=1, le=1_000_000)]


@dataclass(eq=False, kw_only=True)
class NetworkMethod(NetworkedMethod, DictionaryMethod):
    """Agents run `rounds` of consensus at a time."""

    rounds: Rounds = 100

    @classmethod
    def cost(cls, size: StudySize, parameters: Mapping[str, Any]) -> Cost:
        unknowns = (parameters.get("atoms") or 8) * (size.features + 1)
        is_dense = parameters.get("graph") in ("complete", "random")
        links = size.agents**2 / 2 if is_dense else size.agents
        rounds = size.tasks * (parameters.get("rounds") or cls.rounds)
        seconds = 1e-9 * rounds * unknowns * (unknowns + size.agents)
        return super().cost(size, parameters).plus(seconds, links * unknowns)

    def _connect(self, first: Floats) -> "Consensus":
        from lifelong.collective.consensus import Consensus  # numba is slow to import

        return Consensus(first.ravel(), **self._links())
