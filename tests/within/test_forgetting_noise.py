"""The online prior's memory applies to the noise as it does to the mean."""

import numpy as np
import pytest

from lifelong.gaussian.online import WINDOW, OnlinePrior
from lifelong.likelihoods import named


def test_the_noise_weighs_each_task_by_its_age_also_beyond_the_window():
    rng, memory = np.random.default_rng(0), 0.95
    prior, variances = OnlinePrior(1, named("normal"), memory), []
    for deviation in np.repeat([3, 1], [WINDOW, WINDOW + 8]):
        y = rng.normal(rng.normal(0, 5), deviation, 50)
        prior.learn(np.ones((50, 1)), y)
        variances.append(y.var(ddof=1))
    expected = np.average(variances, weights=memory ** np.arange(len(variances))[::-1])
    assert prior.noise == pytest.approx(expected, rel=0.01)
