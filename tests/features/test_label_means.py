import numpy as np

from lifelong.features.label_means import encode_labels, with_label_means

RNG = np.random.default_rng(0)
CODES = np.repeat(np.arange(300.0), 8)[:, None]
EFFECTS = RNG.standard_normal(300)
Y = np.repeat(EFFECTS, 8) + RNG.normal(0, 2, 2400)
FOLDS, ONES = np.arange(2400) % 4, np.ones(2400)


def test_a_label_is_shrunk_as_a_random_effect_is():
    means, _ = encode_labels(CODES, [0], Y, ONES, FOLDS)
    plain = Y.reshape(300, 8).mean(axis=1) - Y.mean()
    np.testing.assert_allclose(means[0], plain / (1 + 4 / 8), rtol=0.1)


def test_no_target_reaches_the_features_of_its_own_fold():
    before, after = (
        encode_labels(CODES, [0], y, ONES, FOLDS)[1] for y in (Y, Y + 9 * (FOLDS == 1))
    )
    np.testing.assert_array_equal(before[FOLDS == 1], after[FOLDS == 1])
    assert (before[FOLDS == 2] != after[FOLDS == 2]).all()


def test_a_new_or_missing_label_is_the_average_one():
    means, _ = encode_labels(CODES, [0], Y, ONES, FOLDS)
    found = with_label_means(np.array([[7], [300], [np.nan]]), means)
    assert found.ravel().tolist() == [means[0][7], 0, 0]


def test_a_label_of_counts_stands_for_the_logarithm_of_its_rate():
    counts = np.random.default_rng(1).poisson(np.exp(4 + np.repeat(EFFECTS, 8))).astype(float)
    counts[:8] = 0
    means, _ = encode_labels(CODES, [0], counts, ONES, FOLDS, are_rates=True)
    assert np.isfinite(means[0]).all()
    assert abs(np.polyfit(EFFECTS[1:], means[0][1:], 1)[0] - 1) < 0.03
