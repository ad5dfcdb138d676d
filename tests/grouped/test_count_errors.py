"""Standard errors for counts, in a design that has a closed form."""

import numpy as np
import pytest

from lifelong.collective import Mixed


@pytest.mark.parametrize("batch", [1, 3])
def test_the_error_of_a_log_rate_ratio_allows_for_overdispersion_and_no_more(batch):
    """Each task has a row without and a row with a treatment. The log ratio of their totals has
    the variance 1 / A + 1 / B, which is `batch` times as large if events come in such batches."""
    rng, tasks, treated = np.random.default_rng(0), *np.divmod(np.arange(4000), 2)
    y = batch * rng.poisson(np.exp(rng.normal(2, 0.5, 2000)[tasks] + 0.4 * treated))
    model = Mixed(likelihood="poisson", varying=[], shrinkage=False).fit(treated[:, None], y, tasks)
    expected = batch * (1 / np.bincount(treated, y)).sum()
    assert model.population_covariance()[1, 1] == pytest.approx(expected, rel=0.1)
