"""Biased regularisation: hold each task's weights near a bias that is learned across tasks."""

from dataclasses import dataclass
from typing import Any, ClassVar

from lifelong.parameters import Positive, UpToOne
from lifelong.within.methods.base import FEWER_STEPS, PHI, GradientMethod


@dataclass(eq=False, kw_only=True)
class BiasedRegularisation(GradientMethod):
    """Online gradient descent on the loss plus lambda |w - phi|^2 / 2.

    It follows Denevi, Stamos, Ciliberto and Pontil (2019). After k rows, w = phi - (the sum of the
    gradients) / (lambda (k + k0)). The offset k0 is `half_life`, and `step` is 1 / (lambda k0), the
    step at the start of a task. After the task, phi moves the share `meta_step` of the way to w.

    >>> method = BiasedRegularisation(1, step=1, half_life=1, meta_step=0.25)
    >>> method.update([1], 8)
    >>> method.end_task()
    >>> method.begin_task()
    >>> method.predict([1])
    1.0
    """

    label = "Biased regularisation"
    description = "Draws each task's weights toward a bias, which moves toward them after the task."
    style = 2
    grid: ClassVar[Any] = {
        "step": FEWER_STEPS,
        "half_life": [10.0, 100.0, 1000.0],
        "meta_step": [0.03, 0.1, 0.3, 1.0],
    }
    side_by_side = ("step", "half_life", "meta_step")

    step: Positive = 0.1
    half_life: Positive = 100.0
    meta_step: UpToOne = 0.3

    def _steps(self) -> Any:
        return self.step

    def _half_life(self) -> Any:
        return self.half_life

    def end_task(self) -> None:
        self._state[PHI] += self.meta_step * self._change()
