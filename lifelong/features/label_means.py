"""A feature with many labels as one number: the shrunken mean target of each row's label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lifelong.arrays import Floats, Ints
from lifelong.seeding import generator

FOLDS = 5


@dataclass(frozen=True)
class LabelMeans:
    """`means` has a row for each of the features at `places`, and a column for each label's code.

    Its last column is the mean of all rows, which a label that is new or missing gets.
    """

    places: Ints
    means: Floats

    @classmethod
    def fit(
        cls, features: Floats, targets: Floats, coded: Sequence[int], groups: Ints | None = None
    ) -> tuple["LabelMeans", Floats]:
        """The means for other rows, and these rows' own features with their codes replaced.

        A row's own target must not reach its features, so it gets the means of the other folds.
        Rows with one number in `groups`, such as the copies of a row, share a fold.
        """
        places = np.array(coded, dtype=np.int64)
        if not len(places):
            return cls(places, np.empty((0, 1))), features
        groups = np.arange(len(targets)) if groups is None else groups
        fold_of_row = generator(0, "label means").permutation(groups.max() + 1)[groups] % FOLDS
        codes, encoded = features[:, places], features.copy()
        for fold in np.unique(fold_of_row):
            held = fold_of_row == fold
            means = _means(codes[~held], targets[~held])
            encoded[np.ix_(held, places)] = _looked_up(means, codes[held])
        return cls(places, _means(codes, targets)), encoded

    def apply(self, features: Floats) -> Floats:
        """The features of rows that took no part in the fit, with their codes replaced."""
        if len(self.places):
            features = features.copy()
            features[:, self.places] = _looked_up(self.means, features[:, self.places])
        return features


def _means(codes: Floats, targets: Floats) -> Floats:
    from sklearn.preprocessing import TargetEncoder  # slow to import, and seldom needed

    if not len(targets):
        return np.zeros((codes.shape[1], 1))
    codes = np.nan_to_num(codes, nan=-1).astype(np.int64)
    encoder = TargetEncoder(target_type="continuous").fit(codes, targets)
    means = np.full((codes.shape[1], codes.max() + 2), encoder.target_mean_)
    for row, labels, found in zip(means, encoder.categories_, encoder.encodings_, strict=True):
        row[labels[labels >= 0]] = found[labels >= 0]
    return means


def _looked_up(means: Floats, codes: Floats) -> Floats:
    known = np.where(codes < means.shape[1], codes, -1).astype(np.int64)
    return means[np.arange(len(means)), known]
