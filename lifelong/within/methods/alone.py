"""Learning each task alone: the rival that any way of carrying knowledge must beat."""

from typing import Any, ClassVar

from lifelong.within.methods.base import CLASS_STEPS, STEPS
from lifelong.within.methods.descent_or_ridge import CLASS_PENALTIES, PENALTIES, DescentOrRidge


class Alone(DescentOrRidge):
    """Start every task from w = 0, and learn by gradient descent or by online ridge regression.

    `step` is that of gradient descent, by default 0.1. A `penalty` on |w|^2 asks for ridge
    regression instead, or for classes its counterpart. With `normalise`, the penalty is a multiple
    of the mean of |x|^2 in the earlier tasks, or at first in the first row.

    >>> alone = Alone(1, penalty=1)
    >>> alone.update([1], 3)
    >>> round(alone.predict([1]), 6)
    1.5
    """

    label = "Alone"
    description = "Learns each task from nothing, by gradient descent or online ridge regression."
    style = 0
    grid: ClassVar[Any] = [{"step": STEPS}, {"penalty": PENALTIES}]
    class_grid: ClassVar[Any] = [{"penalty": CLASS_PENALTIES}, {"step": CLASS_STEPS}]
    side_by_side = ("step", "penalty")

    def end_task(self) -> None:
        pass
