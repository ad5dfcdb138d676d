"""What a notebook needs of `compute`. tests/laws shows that it equals a run."""

import sys
from bdb import BdbQuit

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lifelong import LifelongError, compute
from lifelong.meta import FTL
from lifelong.pipeline.causes import explained

GAP = {"losses": {"kind": "gap", "tasks": 20}}


def always(place):
    class Always:
        def __init__(self, n_representations, n_tasks, rng):
            self.chosen = np.eye(n_representations)[place]

        def weights(self):
            return self.chosen

        def update(self, losses):
            if place == -1:
                breakpoint()

    return Always


def playing(algorithms):
    return compute({"seeds": range(2), "scenarios": {"s": GAP}, "algorithms": algorithms})


def test_two_classes_of_one_name_are_told_apart():
    weights = playing({"a": always(0), "b": {"kind": always(1)}}).weight
    assert weights.mean(["seed", "task"]).argmax("representation").values.tolist() == [0, 1]


def test_a_built_in_class_is_its_kind():
    xr.testing.assert_identical(playing({"ftl": FTL}), playing(["ftl"]))
    assert list(playing([FTL, always(0)]).algorithm) == ["FTL", "Always"]


def test_a_breakpoint_stops_in_the_users_code(monkeypatch):
    stops = []
    monkeypatch.setattr(
        sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_code.co_name)
    )
    playing([always(-1)])
    assert set(stops) == {"update"}


def test_a_run_that_meets_a_breakpoint_points_to_compute():
    assert "lifelong.compute(" in explained(BdbQuit())


def test_an_error_of_the_users_keeps_its_type_and_frame():
    with pytest.raises(IndexError, match="step `regret` of s-Always-seed0") as raised:
        playing([always(99)])
    assert raised.traceback[-1].name == "__init__"


def test_an_edit_of_a_file_or_of_its_helper_is_seen_by_the_next_call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = {"seeds": [0], "datasets": {"d": "own.py:stream"}, "algorithms": ["ftl"]}
    config["scenarios"] = {"s": {"dataset": "d", "representations": "identity"}}
    search_path, found = list(sys.path), []
    for extra, tasks in [(0, 2), (0, 3), (1, 3)]:
        (tmp_path / "its_helper.py").write_text(f"TASKS = {tasks}")
        (tmp_path / "own.py").write_text(
            "from its_helper import TASKS\ndef stream(rng):\n"
            f"    return [(rng.random((5, 2)), rng.random(5)) for _ in range(TASKS + {extra})]"
        )
        found.append(len(compute(config).task))
    assert found == [2, 3, 4] and sys.path == search_path
    assert {path.name for path in tmp_path.iterdir()} == {"own.py", "its_helper.py"}


def test_two_frames_are_two_tables_and_neither_is_changed():
    frames = [pd.DataFrame({"task": [1, "last"], 0: [0.0, 1], "b": [k, 0.5]}) for k in (2, 3)]
    for frame, first in zip(frames, (2, 3), strict=True):
        before = frame.copy()
        result = compute({"seeds": [0], "scenarios": {"s": {"losses": frame}}, "algorithms": "ftl"})
        assert result.loss.values.tolist() == [[[0, first], [1, 0.5]]]
        pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (None, "which result to compute: 'scenarios.same', 'other', 'sweeps.same'"),
        ("same", "'scenarios.same', 'sweeps.same'"),
        ("othre", "did you mean 'other'"),
    ],
)
def test_a_name_that_fits_none_or_several_is_refused_with_the_choices(name, message):
    sweep = {"scenario": "same", "over": {"scenarios.same.losses.tasks": np.array([5, 10])}}
    config = {
        "scenarios": {"same": GAP, "other": GAP},
        "sweeps": {"same": sweep},
        "algorithms": "ftl",
    }
    with pytest.raises(LifelongError, match=message):
        compute(config, name)
    assert list(compute(config | {"seeds": [0]}, "sweeps.same").setting_1) == [5, 10]
