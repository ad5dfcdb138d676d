from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import rbf_kernel

from lifelong import LifelongError
from lifelong.tasks.stream import Tasks
from lifelong.text.hashed import HashedText
from lifelong.text.stored import StoredVectors
from lifelong.within import EWA, OGD, OnlineRidge
from lifelong.within.matrix import loss_matrix
from lifelong.within.representations import Identity
from lifelong.within.text import Encoded, Hashed
from lifelong.within.trainer import Trainer
from lifelong.within.unit_vectors import RandomFeatures
from tests.texts import requests

TEXTS, LABELS = requests(tasks=6, rows=60)
TASKS = Tasks(np.empty((LABELS.size, 0)), LABELS.ravel(), np.full(6, 60))


def in_a_narrow_cone(texts):
    """Vectors that share one large direction, as those of many models do."""
    distinct = sorted({text for task in texts for text in task})
    vectors = HashedText(dimension=128).encode(distinct) + 0.3
    return StoredVectors(distinct, vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def hashed(texts=TEXTS, intercept=False, **parameters):
    return Hashed([], intercept, None, task_texts=texts.__getitem__, **parameters)


def encoded(texts=TEXTS, intercept=False, **parameters):
    supplied = {"task_texts": texts.__getitem__, "stored_vectors": in_a_narrow_cone(texts)}
    return Encoded([], intercept, None, model="a/model", **supplied, **parameters)


def random_features(n_features, **parameters):
    return RandomFeatures(["x"] * n_features, False, np.random.default_rng(0), **parameters)


def vectors_of(family, tasks=TASKS):
    """The features that the family hands to the learner."""
    return np.concatenate([view.tasks.features for view in family.views(tasks)])


def scores(family, tasks=TASKS, learner=OGD, loss="logistic", **parameters):
    tasks = tasks.with_intercept() if family.intercept else tasks
    trainer = Trainer(learner, parameters, loss, 0, has_classes=loss == "logistic")
    return loss_matrix([tasks.part(0, 2), tasks.part(2, len(tasks))], family, trainer)


@pytest.mark.parametrize("family", [hashed, encoded])
@pytest.mark.parametrize("intercept", [False, True])
def test_with_no_settings_the_learner_learns_text(family, intercept):
    default, small = scores(family(intercept=intercept)), scores(family(), radius=1)
    assert default.error_rate[1:].mean() < 0.1
    assert default.loss[1:].mean() < 0.4 < small.loss[1:].mean()
    assert (default.best_loss <= default.loss).all()


def test_the_default_radius_is_the_root_of_the_dimension_and_a_given_one_holds():
    assert scores(hashed(dimension=64)).radius == [8]
    np.testing.assert_array_equal(
        scores(hashed(dimension=64)).loss, scores(hashed(dimension=64), radius=8).loss
    )
    assert scores(hashed(dimension=64), radius=1).radius == [1]
    assert scores(hashed(dimension=4), learner=EWA).radius == [2]
    assert scores(hashed(dimension=4), learner=OnlineRidge, loss="square").radius == [np.inf]


def test_the_intercept_is_the_fourth_root_of_one_over_the_dimension():
    vectors = vectors_of(hashed(intercept=True, dimension=16), TASKS.with_intercept())
    assert vectors.shape == (360, 17) and (vectors[:, 0] == 0.5).all()


@pytest.mark.parametrize("family", [hashed, encoded])
def test_later_rows_change_no_earlier_vector(family):
    altered = [*TEXTS[:3], TEXTS[3][:20] + ["something else"] * 40, TEXTS[0], TEXTS[0]]
    before, after = vectors_of(family()), vectors_of(family(altered))
    np.testing.assert_array_equal(before[:200], after[:200])
    assert (before[200] != after[200]).any()


def test_hashed_words_are_weighted_as_scikit_learn_would_from_the_earlier_tasks():
    counts = HashedText().encode([text for task in TEXTS for text in task])
    expected = TfidfTransformer().fit(counts[:120]).transform(counts[120:180]).toarray()
    np.testing.assert_allclose(vectors_of(hashed())[120:180], expected)
    np.testing.assert_array_equal(vectors_of(hashed(idf=False)), counts)


def test_encoded_texts_are_centred_by_the_earlier_tasks():
    plain = vectors_of(encoded(centre=False))
    np.testing.assert_array_equal(plain[:60], in_a_narrow_cone(TEXTS).encode(TEXTS[0]))
    expected = plain[120:180] - plain[:120].mean(axis=0)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(vectors_of(encoded())[120:180], expected)
    assert scores(encoded()).loss.mean() < scores(encoded(centre=False)).loss.mean() - 0.1


def test_texts_with_no_word_and_texts_that_never_vary_carry_nothing():
    assert not vectors_of(hashed([["", "?!"] * 30] * 6)).any()
    assert np.abs(vectors_of(encoded([["the same"] * 60] * 6))[60:]).max() < 1e-9


@pytest.mark.parametrize(("gamma", "expected"), [(None, 1 / 3), (0.05, 0.05)])
def test_random_features_approach_the_gaussian_kernel(gamma, expected):
    x = np.random.default_rng(1).standard_normal((30, 3))
    family = random_features(3, dimension=1000, gamma=gamma)
    vectors = vectors_of(family, Tasks(x, np.zeros(30), np.array([30])))
    np.testing.assert_allclose(vectors @ vectors.T, rbf_kernel(x, gamma=expected), atol=0.12)


def test_random_features_learn_a_curve_that_the_identity_cannot():
    x = np.random.default_rng(1).standard_normal((1200, 2))
    tasks = Tasks(x, (x[:, 0] ** 2 - 1) / 2**0.5, np.full(3, 400))
    linear = scores(Identity(["a", "b"], False, None), tasks, loss="square").loss.mean()
    assert scores(random_features(2), tasks, loss="square").loss.mean() < 0.7 * linear


def test_a_task_too_large_for_memory_is_refused():
    with pytest.raises(LifelongError, match="100,000 rows, and hashed words gives each 512"):
        vectors_of(hashed(), replace(TASKS, sizes=np.array([100_000])))
