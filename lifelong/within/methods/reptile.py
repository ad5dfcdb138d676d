"""Reptile: start each task where the earlier ones ended."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lifelong.parameters import Positive
from lifelong.within.methods.base import PHI, STEPS, GradientMethod


@dataclass(eq=False, kw_only=True)
class Reptile(GradientMethod):
    """Gradient descent with a constant `step`, from phi, the mean of the past tasks' final w.

    That is Reptile (Nichol, Achiam and Schulman 2018) with the outer step 1 / t after task t.

    >>> reptile = Reptile(1, step=0.5)
    >>> reptile.update([1], 4)
    >>> reptile.end_task()
    >>> reptile.begin_task()
    >>> reptile.predict([1])
    2.0
    """

    label = "Reptile"
    description = "Starts gradient descent from the mean of the earlier tasks' final weights."
    style = 1
    grid: ClassVar[Any] = {"step": STEPS}
    side_by_side = ("step",)

    step: Positive = 0.1

    def _steps(self) -> Any:
        return self.step

    def end_task(self) -> None:
        self._tasks += 1
        self._state[PHI] += self._change() / self._tasks
