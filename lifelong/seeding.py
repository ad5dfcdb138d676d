"""Random streams keyed by a seed and a purpose, never by the order in which they are asked for."""

import numpy as np


def generator(seed: int, purpose: str, index: int = 0) -> np.random.Generator:
    """The stream for one purpose, and within it for one task or other numbered thing."""
    key = (index, *purpose.encode())
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
