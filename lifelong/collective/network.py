"""The settings of the methods whose agents talk over a network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.collective.dictionary import DictionaryMethod
from lifelong.collective.graphs import Topology, make_graph
from lifelong.collective.links import Network
from lifelong.parameters import BelowOne, Count, UpToOne, declared
from lifelong.transfer.base import TransferMethod
from lifelong.transfer.cost import Cost, StudySize

if TYPE_CHECKING:
    from lifelong.collective.consensus import Consensus

Rounds = Annotated[int, Interval(ge=1, le=1_000_000)]


@dataclass(eq=False, kw_only=True)
class DecentralisedMethod(TransferMethod):
    """A method whose agents talk over a `Network`, and so has that class's settings."""

    graph: Topology = "line"
    link_failure: BelowOne = 0.0
    link_lifetime: Count = 1
    awake: UpToOne = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        make_graph(self.graph, self.n_agents, self.random_state)  # refuses a bad graph early

    def _links(self) -> dict[str, Any]:
        """The arguments of its `Network`."""
        return {name: getattr(self, name) for name in declared(Network)}


@dataclass(eq=False, kw_only=True)
class NetworkMethod(DecentralisedMethod, DictionaryMethod):
    """What online and offline CoLLA share: agents run `rounds` of consensus at a time."""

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
