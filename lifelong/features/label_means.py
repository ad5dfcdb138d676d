"""Features that have too many labels for indicators: each label stands for its mean target."""

from collections.abc import Sequence

import numpy as np

from lifelong.arrays import Floats, Ints

LabelMeans = dict[int, Floats]
"""For the place of each such feature, a value for each label's code."""


def encode_labels(
    features: Floats,
    coded: Sequence[int],
    targets: Floats,
    weights: Floats,
    fold_of_row: Ints,
    are_rates: bool = False,
) -> tuple[LabelMeans, Floats]:
    """The values for other rows, and these rows' features, encoded from the other folds alone."""
    encoded, means = features.copy(), {}
    effects = _log_ratios if are_rates else _shrunk_means
    for place in coded:
        codes = features[:, place]
        means[place] = effects(codes, targets, weights)
        for fold in np.unique(fold_of_row):
            held = fold_of_row == fold
            others = effects(codes[~held], targets[~held], weights[~held])
            encoded[held, place] = _look_up(others, codes[held])
    return means, encoded


def with_label_means(features: Floats, means: LabelMeans) -> Floats:
    """Rows that took no part in the `means`, encoded. A new label counts as the average one."""
    encoded = features.copy() if means else features
    for place, values in means.items():
        encoded[:, place] = _look_up(values, features[:, place])
    return encoded


def _shrunk_means(codes: Floats, targets: Floats, weights: Floats) -> Floats:
    """Each label's mean less the overall mean, shrunk as a random effect is, with the variances
    that a one-way analysis of variance gives."""
    known = ~np.isnan(codes)
    labels, targets, weights = codes[known].astype(int), targets[known], weights[known]
    sizes = np.bincount(labels, weights)
    if (count := int(np.count_nonzero(sizes))) in (0, 1, len(labels)):
        return np.zeros(1)
    residuals = targets - np.average(targets, weights=weights)
    totals = np.bincount(labels, weights * residuals)
    explained = totals[sizes > 0] ** 2 @ (1 / sizes[sizes > 0])
    within = max(float(weights @ residuals**2 - explained), 0) / (len(labels) - count)
    between = max(explained - (count - 1) * within, 0) / (sizes.sum() - sizes @ sizes / sizes.sum())
    return between * totals / np.maximum(between * sizes + within, np.finfo(float).tiny)


def _log_ratios(codes: Floats, rates: Floats, weights: Floats) -> Floats:
    """Features multiply a rate, so a label stands for the logarithm of its rate over the overall
    one. Half an event is added to both, spread over an average label, so that neither is zero."""
    shrunk = _shrunk_means(codes, rates, weights)
    if not shrunk.any():
        return shrunk
    known = ~np.isnan(codes)
    overall = np.average(rates[known], weights=weights[known])
    return np.log1p(shrunk / (overall + 0.5 * len(shrunk) / weights[known].sum()))


def _look_up(values: Floats, codes: Floats) -> Floats:
    return np.append(values, 0)[np.where(codes < len(values), codes, -1).astype(int)]
