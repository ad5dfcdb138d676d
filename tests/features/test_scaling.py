import numpy as np
from sklearn.preprocessing import StandardScaler

from lifelong.features.scaling import Scaling

RNG = np.random.default_rng(0)
X, Y = RNG.normal([1e9, -3], [1, 20], (40, 2)), RNG.normal(5, 2, 40)
X[[0, 7, 30], [0, 1, 0]] = np.nan


def test_scaling_in_blocks_agrees_with_scikit_learn_and_fills_with_the_mean():
    scaling = Scaling.fit([(X[:10], Y[:10]), (X[10:], Y[10:])])
    expected = np.nan_to_num(StandardScaler().fit_transform(X))
    np.testing.assert_allclose(scaling.features(X), expected, atol=1e-6)
    np.testing.assert_allclose(scaling.targets(Y), (Y - Y.mean()) / Y.std())
    np.testing.assert_allclose(scaling.original_targets(scaling.targets(Y)), Y)


def test_without_an_intercept_nothing_is_centred_but_gaps_still_get_the_mean():
    found = Scaling.fit([(X, Y)], intercept=False).features(X)[:, 1]
    filled = np.nan_to_num(X[:, 1], nan=np.nanmean(X[:, 1]))
    np.testing.assert_allclose(found, filled / np.sqrt(np.nanmean(X[:, 1] ** 2)))
