"""The one value that suits all rows, where a method has nothing better."""

import numpy as np
import pytest

from lifelong.likelihoods import named


@pytest.mark.parametrize(("counts", "events"), [([3, 1, 8], 12), ([0, 0, 0], 0.5)])
def test_the_constant_rate_is_all_events_over_all_exposure(counts, events):
    exposure = np.array([0.5, 4, 20])
    log_rate = named("poisson").constant(counts / exposure, exposure)
    assert np.exp(log_rate) == pytest.approx(events / 24.5)
