from dataclasses import replace

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.datasets.published import LondonSchools
from lifelong.datasets.synthetic import Linear
from lifelong.report.intervals import estimate
from lifelong.tasks.scaling import PastScaling
from lifelong.within import OGD
from lifelong.within import representations as families
from lifelong.within.carried import Carried
from lifelong.within.learned import Learned
from lifelong.within.matrix import loss_matrix
from lifelong.within.trainer import Trainer

NAMES = ["a", "b=1", "b=2"]
TASKS = Linear(tasks=6, samples=40, dimension=3).load(0).read(0, 6)


def losses(family, tasks=TASKS, names=NAMES, intercept=False, **parameters):
    if family is Learned:
        representation = Learned(len(names), intercept=intercept)
        family, parameters = Carried, {"name": "learned", "representation": representation}
    made = family(names, intercept, np.random.default_rng(0), **parameters)
    tasks = tasks.with_intercept() if intercept else tasks
    blocks = [tasks.part(0, 3), tasks.part(3, len(tasks))]
    return loss_matrix(blocks, made, Trainer(OGD, {}, "square", 0))[0]


@pytest.mark.parametrize("intercept", [False, True])
def test_drop_one_zeroes_each_feature_and_never_the_intercept(intercept):
    zeroed = [replace(TASKS, features=TASKS.features * (np.arange(3) != j)) for j in range(-1, 3)]
    expected = np.hstack([losses(families.Identity, t, intercept=intercept) for t in zeroed])
    np.testing.assert_allclose(losses(families.DropOne, intercept=intercept), expected)


def test_alternating_swaps_the_identity_and_the_zero_map():
    identity, zero = losses(families.Identity)[:, 0], [np.mean(y**2) for _, y in TASKS]
    odd = np.arange(1, 7) % 2 == 1
    expected = np.column_stack([np.where(odd, identity, zero), np.where(odd, zero, identity)])
    np.testing.assert_allclose(losses(families.Alternating), expected)


def test_a_text_column_stands_for_all_its_indicators():
    found = losses(families.Subsets, subsets={"text": ["B"]})
    np.testing.assert_allclose(found[:, 0], losses(families.DropOne)[:, 1])
    with pytest.raises(LifelongError, match="lists 'c', which is not among the features"):
        losses(families.Subsets, subsets={"wrong": ["c"]})


def test_random_projections_are_distinct_maps():
    found = losses(families.RandomProjections, count=3, dimension=2)
    assert len(np.unique(found)) == found.size == 18


def test_a_function_is_applied_and_checked():
    found = losses(families.Function, name="f", function=lambda x: x[:, 1:])
    np.testing.assert_allclose(found[:, 0], losses(families.DropOne)[:, 1])
    with pytest.raises(LifelongError, match="f returned NaN"):
        losses(families.Function, name="f", function=lambda x: x * np.nan)
    with pytest.raises(LifelongError, match="must keep the rows"):
        losses(families.Function, name="f", function=lambda x: x[1:])


@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        (families.Identity, {}),
        (families.DropOne, {}),
        (families.Alternating, {}),
        (families.Subsets, {"subsets": {"one": ["a"], "two": ["b"], "all": ["a", "b"]}}),
        (families.RandomProjections, {"count": 5, "dimension": 2}),
    ],
)
def test_a_family_declares_how_many_representations_it_has(family, parameters):
    assert family.shape(3, **parameters)[0] == losses(family, **parameters).shape[1]


def test_mapping_a_block_in_pieces_changes_no_bit(monkeypatch):
    expected = losses(families.RandomProjections, intercept=True)
    monkeypatch.setattr("lifelong.within.family.BLOCK_VALUES", 300)
    np.testing.assert_array_equal(losses(families.RandomProjections, intercept=True), expected)


def test_the_learned_map_knows_past_tasks_only():
    altered = replace(TASKS, targets=np.where(np.arange(240) < 160, TASKS.targets, 1))
    np.testing.assert_array_equal(losses(Learned)[:4], losses(Learned, altered)[:4])
    assert losses(Learned)[0] == pytest.approx(losses(families.Identity)[0])


def test_the_learned_map_beats_learning_alone_on_low_rank_tasks():
    streams = [Linear(tasks=100, samples=50, dimension=20, rank=2).load(seed) for seed in range(5)]
    cases = [(stream.read(0, 100), stream.feature_names) for stream in streams]
    gains = [(losses(families.Identity, *case) - losses(Learned, *case)).mean() for case in cases]
    assert estimate(gains).low > 0


def test_the_default_step_suits_the_london_schools(published_data):
    stream = LondonSchools().load(0)
    tasks = stream.read(0, 139)
    tasks = PastScaling(stream).apply(tasks)
    assert losses(families.DropOne, tasks, stream.feature_names, True).mean(axis=0).min() < 0.87
