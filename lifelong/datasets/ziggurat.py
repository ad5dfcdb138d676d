"""NumPy's own single-precision normal numbers, drawn several times as fast.

The thesis's data needs 200 million of them for each seed. NumPy draws them by the ziggurat of
Marsaglia and Tsang (2000), and spends most of that time on a branch for the random sign. This is
the same method on the same random bits, with the sign looked up in a table.
"""

import math

import numpy as np
from numba import njit

from lifelong.arrays import Floats

LAYERS = 256  # of equal area, which together cover half of the bell curve
TAIL = 3.6541528853610088  # where the lowest layer ends, and the tail begins
PLACES = 2**23  # that a point can take along a layer
WORDS_PER_NUMBER = 1.1  # a generous supply, since 1.02 are used on average


def fill_normal(rng: np.random.Generator, out: np.ndarray) -> None:
    """The numbers of `rng.standard_normal(dtype=np.float32, out=out)`, for a large array."""
    bits = rng.bit_generator
    assert isinstance(bits, np.random.PCG64)
    state = bits.state
    unused = np.full(state["has_uint32"], state["uinteger"], np.uint32)  # half of an earlier draw
    words = bits.random_raw(math.ceil(WORDS_PER_NUMBER * out.size / 2)).view(np.uint32)
    used = _fill(np.append(unused, words) if len(unused) else words, out.reshape(-1))
    bits.state = state
    bits.advance(math.ceil((used - len(unused)) / 2))


def _layers() -> tuple[Floats, Floats, Floats]:
    """Each layer's width, the width within which it lies wholly under the curve, and its floor.

    Layer 0 is the lowest, with the tail's area added to its width. The others run from the top.
    """
    lowest = math.exp(-(TAIL**2) / 2)
    area = TAIL * lowest + math.sqrt(math.pi / 2) * math.erfc(TAIL / math.sqrt(2))
    widths = [TAIL]
    while len(widths) < LAYERS - 1:
        widths.insert(
            0, math.sqrt(-2 * math.log(area / widths[0] + math.exp(-(widths[0] ** 2) / 2)))
        )
    floors = np.exp(-np.square([0, *widths]) / 2)
    return np.array([area / lowest, *widths]), np.array([TAIL, 0, *widths[:-1]]), floors


_widths, _inner, _floors = _layers()
_STEPS = (np.append(_widths, -_widths) / PLACES).astype(np.float32)  # by the sign and the layer
_INNER_PLACES = np.round(_inner / _widths * PLACES).astype(np.uint32)
_FLOORS = _floors.astype(np.float32)


@njit(cache=True)
def _uniform(word: int) -> np.float32:
    return np.float32(word >> 8) * np.float32(2.0**-24)


@njit(cache=True, boundscheck=True)
def _fill(words: np.ndarray, out: np.ndarray) -> int:
    """Returns how many words were used. A word's bits are a place, a sign and a layer."""
    used = filled = 0
    while filled < len(out):
        word, used = words[used], used + 1
        layer, place = word & (LAYERS - 1), word >> 9
        x = np.float32(place) * _STEPS[word & (2 * LAYERS - 1)]
        if place >= _INNER_PLACES[layer]:
            if layer:
                rise = (_FLOORS[layer - 1] - _FLOORS[layer]) * _uniform(words[used])
                used += 1
                if rise + _FLOORS[layer] >= math.exp(-0.5 * x * x):
                    continue  # The point lies above the curve.
            else:
                while True:
                    beyond = np.float32(-1 / TAIL) * np.log1p(-_uniform(words[used]))
                    height, used = -np.log1p(-_uniform(words[used + 1])), used + 2
                    if height + height > beyond * beyond:
                        break
                x = np.float32(TAIL) + beyond
                x = -x if (place >> 8) & 1 else x
        out[filled] = x
        filled += 1
    return used
