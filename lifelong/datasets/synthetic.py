"""Generated tasks. Each has its own random stream, so a longer run extends a shorter one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats
from lifelong.likelihoods import USUAL
from lifelong.parameters import Count, NonNegative, ParameterError
from lifelong.seeding import generator
from lifelong.tasks.limits import MAX_FEATURES, MAX_TASK_VALUES, MAX_TASKS
from lifelong.tasks.stream import Size, Stream, Tasks

Rng = np.random.Generator
DrawWeights = Callable[[Rng, int], Floats]  # from a task's own generator and its place
TaskCount = Annotated[int, Interval(ge=1, le=MAX_TASKS)]
Dimension = Annotated[int, Interval(ge=1, le=MAX_FEATURES)]

VALUES_WORTH_COMPILING = 50_000_000  # NumPy draws fewer in the time that numba takes to start.


@dataclass(kw_only=True)
class Synthetic(ABC):
    """y = w.x + Gaussian noise of standard deviation `noise`, or with `classification` its sign.

    Tasks have `samples` rows, or with `min_samples` a number drawn evenly between the two.
    Features are drawn in single precision, which halves their files; all arithmetic is double.
    """

    tasks: TaskCount = 1000
    samples: Count = 10_000
    dimension: Dimension = 20
    noise: NonNegative = 0.1
    min_samples: Count | None = None
    classification: bool = False

    def __post_init__(self) -> None:
        if self.samples * self.dimension > MAX_TASK_VALUES:
            raise ParameterError(
                "samples", f"samples x dimension is limited to {MAX_TASK_VALUES:,}"
            )
        self._at_most("min_samples", "samples")

    def size(self) -> Size:
        rows = self.tasks * (self.samples + (self.min_samples or self.samples)) // 2
        return Size(self.tasks, rows, self.dimension, value_bytes=4)

    def load(self, seed: int) -> Stream:
        fewest = self.min_samples or self.samples
        sizes = generator(seed, "sizes").integers(fewest, self.samples, self.tasks, endpoint=True)
        draw_weights = self._weights(generator(seed, "structure"))

        def read(start: int, stop: int) -> Tasks:
            rows = int(sizes[start:stop].sum())
            features = np.empty((rows, self.dimension), np.float32)
            block = Tasks(features, np.empty(rows), sizes[start:stop], start)
            for task, (x, y) in enumerate(block, start):
                rng = generator(seed, "task", task)
                weights = draw_weights(rng, task)
                self._draw_features(rng, x)
                signal = x.astype(float) @ weights + self.noise * rng.standard_normal(len(y))
                y[:] = signal > 0 if self.classification else signal
            return block

        return Stream(
            names=[str(task + 1) for task in range(self.tasks)],
            sizes=sizes,
            feature_names=[f"x{j + 1}" for j in range(self.dimension)],
            read=read,
            likelihood=USUAL[self.classification],
            single_precision=True,
        )

    @abstractmethod
    def _weights(self, rng: Rng) -> DrawWeights:
        """Draw what the tasks share, and return the way to draw one task's w."""

    def _draw_features(self, rng: Rng, x: np.ndarray) -> None:
        """Fill `x` in place, since drawing is a large share of a run and copies would add to it."""
        if x.size < 10_000 or self.tasks * x.size < VALUES_WORTH_COMPILING:
            rng.standard_normal(dtype=np.float32, out=x)
        else:
            from lifelong.datasets.ziggurat import fill_normal

            fill_normal(rng, x)

    def _at_most(self, name: str, limit: str) -> None:
        if (getattr(self, name) or 0) > getattr(self, limit):
            raise ParameterError(name, f"must be at most `{limit}`, {getattr(self, limit)}")


@dataclass(kw_only=True)
class Linear(Synthetic):
    """The thesis's data: every x, and each task's w, uniform on the unit sphere.

    With `shared_weights` all tasks have one w. With `rank`, all w lie in one random subspace.
    """

    shared_weights: bool = False
    rank: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._at_most("rank", "dimension")

    def _weights(self, rng: Rng) -> DrawWeights:
        basis, _ = np.linalg.qr(rng.standard_normal((self.dimension, self.rank or self.dimension)))

        def draw(rng: Rng, task: int) -> Floats:
            return _unit(basis @ rng.standard_normal(basis.shape[1]))

        shared = draw(rng, 0)
        return (lambda *_: shared) if self.shared_weights else draw

    def _draw_features(self, rng: Rng, x: np.ndarray) -> None:
        super()._draw_features(rng, x)
        _unit(x)


@dataclass(kw_only=True)
class Planted(Synthetic):
    """Gaussian features, and each w a Gaussian mix of `active` of a dictionary's unit `atoms`."""

    tasks: TaskCount = 60
    samples: Count = 24
    dimension: Dimension = 10
    noise: NonNegative = 0.3
    atoms: Annotated[int, Interval(ge=1, le=MAX_FEATURES)] = 3
    active: Count = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        self._at_most("active", "atoms")

    def _weights(self, rng: Rng) -> DrawWeights:
        atoms = _unit(rng.standard_normal((self.atoms, self.dimension)))
        return lambda rng, _: (
            rng.standard_normal(self.active) @ rng.permutation(atoms)[: self.active]
        )


@dataclass(kw_only=True)
class Drifting(Synthetic):
    """Gaussian features, and each w a centre of length 1 plus its own part, of about `spread`.

    The centre moves by about `drift` from each task to the next. At `switches` even intervals it
    is drawn anew.
    """

    tasks: TaskCount = 300
    samples: Count = 20
    dimension: Dimension = 10
    noise: NonNegative = 0.3
    spread: NonNegative = 0.2
    drift: NonNegative = 0.05
    switches: Annotated[int, Interval(ge=0)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.switches >= self.tasks:
            raise ParameterError("switches", f"must be below `tasks`, {self.tasks}")
        if self.tasks * self.dimension > MAX_TASK_VALUES:
            raise ParameterError("tasks", f"tasks x dimension is limited to {MAX_TASK_VALUES:,}")

    def _weights(self, rng: Rng) -> DrawWeights:
        scale = self.dimension**-0.5
        centres = rng.normal(0, scale, (self.tasks, self.dimension))
        period = np.arange(self.tasks) * (self.switches + 1) // self.tasks
        for task, centre in enumerate(centres):
            if task and period[task] == period[task - 1]:
                centre[:] = centres[task - 1] + self.drift * centre
            _unit(centre)
        return lambda rng, task: rng.normal(centres[task], self.spread * scale)


def _unit(vectors: np.ndarray) -> np.ndarray:
    """Scale vectors to length 1, in place."""
    lengths = np.sqrt(np.einsum("...j,...j->...", vectors, vectors))[..., None]
    if lengths.all():
        return np.divide(vectors, lengths, out=vectors)
    # In one dimension, single precision does draw an exact zero now and then.
    np.copyto(vectors, 1, where=lengths == 0)
    return _unit(vectors)
