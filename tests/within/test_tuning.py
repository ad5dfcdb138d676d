"""Following the leader among a method's candidates."""

import json
from typing import ClassVar

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.meta import FTL, play
from lifelong.parameters import UpToOne
from lifelong.within.grid import candidates_of
from tests.within.streams import learned, related_tasks, stream_of


class Descent:
    """Plain gradient descent, whose large steps overflow."""

    grid: ClassVar = {"step": [0.001, 0.05, 1e3, 1e200]}

    def __init__(self, n_features, rng, step: float = 0.001):
        self.step, self.w = step, np.zeros(n_features)

    def begin_task(self):
        pass

    def predict(self, x):
        return self.w @ x

    def update(self, x, y):
        assert np.isfinite(self.predict(x))
        self.w = self.w - self.step * (self.predict(x) - y) * x

    def end_task(self):
        pass


def tuned(count=8, **keys):
    return learned({"methods": {"m": keys}}, stream_of(related_tasks(count)))


def test_the_choice_is_that_of_follow_the_leader_and_the_loss_that_of_the_choice(monkeypatch):
    keys = {"kind": "aruba", "zeta": 100, "grid": {"step": [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7]}}
    found = tuned(20, **keys)
    losses, chosen = found["candidate_loss"], found["chosen"]
    np.testing.assert_array_equal(chosen[1:], play(FTL(7, 20), losses)[1:].argmax(axis=1))
    assert json.loads(found["candidate_settings"][chosen[0]]) == {"step": 0.1}
    assert chosen[-1] != chosen[0]
    np.testing.assert_allclose(found["loss"][:, 0], losses[np.arange(20), chosen])
    assert found["loss_by_row"].mean() == pytest.approx(found["loss"].mean())
    monkeypatch.setattr("lifelong.within.tuning.PREDICTIONS_AT_ONCE", 200)
    np.testing.assert_array_equal(tuned(20, **keys)["loss"], found["loss"])


def test_a_candidate_that_diverges_never_leads():
    found = tuned(kind=Descent)
    assert np.isinf(found["candidate_loss"][-1, 2:]).all()
    assert list(found["chosen"]) == [0] + [1] * 7


def test_a_leader_that_runs_away_is_left_within_the_task():
    grid = {"step": [0.05, 2.0]}
    rash = type(
        "Rash",
        (Descent,),
        {"__init__": lambda s, n, rng, step=2.0: Descent.__init__(s, n, rng, step)},
    )
    found = tuned(kind=rash, grid=grid)
    assert found["chosen"][0] == 0 and found["loss"][0, 0] < found["candidate_loss"][0, 0] / 1000


def test_a_method_whose_every_candidate_diverges_is_reported():
    with pytest.raises(LifelongError, match=r"Descent diverged on task 1.* `step`"):
        tuned(kind=Descent, grid={"step": [1e3, 1e200]})


def test_the_representations_of_a_family_are_candidates_too():
    found = tuned(
        kind="reptile", step=0.3, features={"subsets": {"all": ["x1", "x2", "x3"], "a few": ["x3"]}}
    )
    assert json.loads(found["candidate_settings"][found["chosen"][-1]]) == {"features": "all"}
    np.testing.assert_allclose(found["loss"][1:], tuned(kind="reptile", step=0.3)["loss"][1:])


def test_an_edge_is_an_end_of_the_grid_beyond_which_there_are_values_to_try():
    class Method:
        grid: ClassVar = {"memory": [0.5, 0.9, 1], "decay": [0.1, 0, 1], "shape": ["a", "b"]}

        def __init__(self, memory: UpToOne, decay, shape):
            pass

    edges = {tuple(c.settings.values()): c.edges for c in candidates_of(Method, {}, {})}
    assert edges[1, 0, "a"] == edges[0.9, 0.1, "b"] == {}
    assert edges[0.5, 1, "a"] == {"memory": "lowest", "decay": "highest"}


def test_fixing_a_parameter_of_one_variant_chooses_that_variant():
    found = tuned(kind="alone", penalty=2)
    assert list(found["candidate_settings"]) == ["{}"]
    assert len(tuned(kind="alone", grid={"step": [0.1]})["candidate_settings"]) == 1 + 9
