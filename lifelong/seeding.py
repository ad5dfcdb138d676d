"""Random streams keyed by a seed and a purpose, never by the order in which they are asked for."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np


def generator(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """The stream for one purpose, and within it for one task or other numbered thing."""
    key = (index, *purpose.encode())
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


@contextmanager
def seeded_globals(seed: int, purpose: str) -> Iterator[None]:
    """Seed the global generators of Python, NumPy and PyTorch, and restore them afterwards.

    A user's code may draw from them, as scikit-learn does when it is given no `random_state`.
    """
    number = int(generator(seed, f"global generators of {purpose}").integers(2**32))
    with ExitStack() as restoring:
        restoring.callback(random.setstate, random.getstate())
        restoring.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        random.seed(number)
        np.random.seed(number)  # noqa: NPY002
        if torch := sys.modules.get("torch"):
            restoring.callback(torch.set_rng_state, torch.get_rng_state())
            torch.manual_seed(number)
        yield
