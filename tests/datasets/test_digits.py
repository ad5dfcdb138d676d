"""The digits that turn from task to task, or whose classes arrive."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

from lifelong import LifelongError
from lifelong.datasets.digits import Digits


def test_each_task_is_turned_further_and_keeps_its_labels():
    images, digits = load_digits().images / 16, load_digits().target
    stream = Digits(turn=90, tasks=5, samples=4, shuffle=False).load(0)
    for task, (x, y) in enumerate(stream.read(1, 5), 1):
        rows = slice(4 * task, 4 * task + 4)
        expected = np.rot90(images[rows], task, axes=(1, 2))
        np.testing.assert_allclose(x.reshape(4, 8, 8), expected, atol=1e-12)
        np.testing.assert_array_equal(y, digits[rows])


def test_an_image_comes_again_only_after_all_the_others_and_seeds_differ():
    first, second = (Digits(turn=0).load(seed).read(0, 60).features for seed in (0, 1))
    assert first.shape == (Digits().size().rows, 64) == (3600, 64)
    assert len(np.unique(first[:1797], axis=0)) == len(np.unique(load_digits().data, axis=0))
    assert not np.array_equal(first, second)


def test_classes_are_dealt_to_tasks_with_their_images_upright():
    source = Digits(classes_per_task=3)
    tasks = source.load(0).read(0, source.size().tasks)
    assert [len(set(y)) for _, y in tasks] == [3, 3, 3, 1]
    np.testing.assert_allclose(tasks.features.sum(axis=0), load_digits().data.sum(axis=0) / 16)
    with pytest.raises(LifelongError, match="has no use with `classes_per_task`"):
        Digits(classes_per_task=2, tasks=3)
