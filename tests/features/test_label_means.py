"""A feature with many labels is the mean target of each label, with no leak."""

import numpy as np
import pytest
from sklearn.preprocessing import TargetEncoder

from lifelong.features.label_means import LabelMeans

RNG = np.random.default_rng(0)
CODES = RNG.integers(300, size=900).astype(float)
FEATURES = np.column_stack([RNG.standard_normal(900), CODES])
NOISE = RNG.standard_normal(900)


def test_other_rows_get_what_scikit_learn_gives_them():
    means, _ = LabelMeans.fit(FEATURES, NOISE, [1])
    new = np.column_stack([np.ones(5), [0, 17, 299, 1000, np.nan]])
    expected = TargetEncoder().fit(CODES[:, None], NOISE).transform(new[:, 1:])
    np.testing.assert_allclose(means.apply(new), np.column_stack([np.ones(5), expected]))


@pytest.mark.parametrize("copies", [1, 3])
def test_no_row_s_target_reaches_its_own_features(copies):
    groups = np.repeat(np.arange(900), copies)
    changed = NOISE + 100 * (CODES[0] == CODES) * (np.arange(900) == 0)
    before, after = (
        LabelMeans.fit(FEATURES[groups], y[groups], [1], groups)[1] for y in (NOISE, changed)
    )
    np.testing.assert_array_equal(before[:copies], after[:copies])
    assert np.abs(before - after).max() > 0.1
