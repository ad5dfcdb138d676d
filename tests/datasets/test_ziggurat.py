import numpy as np
import pytest

from lifelong.datasets import synthetic
from lifelong.datasets.ziggurat import fill_normal


@pytest.mark.parametrize("seed", range(6))
def test_it_draws_numpys_numbers_and_leaves_the_generator_where_numpy_does(seed):
    ours, numpys = np.random.default_rng(seed), np.random.default_rng(seed)
    for rng in ours, numpys:
        rng.random(seed, dtype=np.float32)  # An odd count leaves half of a draw unused.
    fill_normal(ours, drawn := np.empty((10_001, 20), np.float32))
    np.testing.assert_array_equal(drawn, numpys.standard_normal(drawn.shape, np.float32))
    assert ours.random() == numpys.random()


def test_a_stream_that_is_worth_compiling_for_extends_a_shorter_one():
    many = synthetic.VALUES_WORTH_COMPILING // 10_000
    short, long = (synthetic.Linear(tasks=n, samples=500).load(0).read(0, 3) for n in (3, many))
    np.testing.assert_array_equal(long.features, short.features)
    np.testing.assert_array_equal(long.targets, short.targets)
