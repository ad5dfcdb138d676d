"""Images of handwritten digits, which come with scikit-learn and so need no download."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Annotated, ClassVar

import numpy as np
from annotated_types import Interval

from lifelong.arrays import Floats, Ints
from lifelong.parameters import ParameterError
from lifelong.seeding import generator
from lifelong.tasks.limits import MAX_TASKS
from lifelong.tasks.stream import Recorded, Rows, Size, Stream, Tasks

IMAGES, SIDE, CLASSES, DARKEST = 1797, 8, 10, 16
USUAL_TURN, USUAL_TASKS, USUAL_SAMPLES = 3.0, 60, 60
PIXELS = [f"pixel {row + 1},{column + 1}" for row in range(SIDE) for column in range(SIDE)]
CLASS_NAMES = [str(digit) for digit in range(CLASSES)]
CREDIT = (
    "The images are from Optical Recognition of Handwritten Digits (Alpaydin and Kaynak 1998; "
    "CC BY 4.0), as scikit-learn ships them."
)


@dataclass(kw_only=True)
class Digits(Recorded):
    """1,797 images of 8 x 8 pixels from 0 to 1, in ten classes (Alpaydin and Kaynak 1998).

    There are `tasks` (60) tasks of `samples` (60) images. The first task's images are upright, and
    each later task's are turned by `turn` (3) degrees more. They are dealt in the seed's order, so
    an image comes again only after all the others.

    With `classes_per_task`, each task instead has all the images of so many new classes, and they
    are turned only if `turn` is given. Pixels share one unit, so `standardize` is off by default.
    """

    turn: Annotated[float, Interval(ge=-360, le=360)] | None = None
    tasks: Annotated[int, Interval(ge=1, le=MAX_TASKS)] | None = None
    samples: Annotated[int, Interval(ge=1, le=IMAGES)] | None = None
    classes_per_task: Annotated[int, Interval(ge=1, le=CLASSES)] | None = None
    standardize: bool = False

    likelihood: ClassVar[str] = "multinomial"

    def __post_init__(self) -> None:
        for key in ("tasks", "samples"):
            if self.classes_per_task and getattr(self, key):
                raise ParameterError(key, "has no use with `classes_per_task`; leave one out")

    def size(self) -> Size:
        if self.classes_per_task:
            return Size(ceil(CLASSES / self.classes_per_task), IMAGES, len(PIXELS))
        tasks = self.tasks or USUAL_TASKS
        return Size(tasks, tasks * (self.samples or USUAL_SAMPLES), len(PIXELS))

    def load(self, seed: int) -> Stream:
        from sklearn.datasets import load_digits

        pixels, digits = load_digits(return_X_y=True)
        one_task = np.zeros(IMAGES, dtype=np.int64)
        images = Rows(
            pixels / DARKEST, digits.astype(float), one_task, ["1"], PIXELS, self.likelihood,
            [CREDIT], class_names=CLASS_NAMES,
        )  # fmt: skip
        if self.classes_per_task:
            upright, usual_turn = self._stream(images, seed, self.classes_per_task), 0.0
        else:
            upright, usual_turn = self._dealt(images, seed), USUAL_TURN
        turn = usual_turn if self.turn is None else self.turn
        return replace(upright, read=lambda *span: _turned(upright.read(*span), turn))

    def _dealt(self, images: Rows, seed: int) -> Stream:
        tasks, samples = self.size().tasks, self.samples or USUAL_SAMPLES
        order: Ints = np.arange(IMAGES)
        if self.shuffle:
            order = generator(seed, "row order").permutation(order)
        sizes = np.full(tasks, samples)

        def read(start: int, stop: int) -> Tasks:
            rows = order[np.arange(start * samples, stop * samples) % IMAGES]
            return Tasks(images.features[rows], images.targets[rows], sizes[start:stop], start)

        names = [str(task + 1) for task in range(tasks)]
        return replace(self._stream(images, seed), names=names, sizes=sizes, read=read)


def _turned(tasks: Tasks, turn: float) -> Tasks:
    """Each task's images, turned anticlockwise by `turn` degrees for each task before it."""
    if not turn:
        return tasks
    turned = [_rotated(x, turn * place) for place, (x, _) in enumerate(tasks, tasks.first)]
    return replace(tasks, features=np.concatenate(turned))


def _rotated(pixels: Floats, degrees: float) -> Floats:
    from scipy.ndimage import rotate

    images = pixels.reshape(-1, SIDE, SIDE)
    turned = rotate(images, degrees, axes=(1, 2), reshape=False, order=1, mode="grid-constant")
    return turned.reshape(pixels.shape)
