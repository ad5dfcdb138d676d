import json
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from lifelong import netcdf
from lifelong.report.result import Result
from lifelong.report.scenarios.representations import representation_section

LOSS = np.array([[0.2, 0.5], [0.3, 0.6], [0.7, 1.0], [0.4, 0.9]])
ERRORS = np.array([[0.0, 0.1], [0.1, 0.2], [0.0, 0.1], [0.1, 0.4]])


def section(tmp_path, loss, **others):
    """A scenario with one algorithm, which gives the first representation a weight of 3/4."""
    variables = {
        "seed": ("seed", range(len(loss))),
        "representation": ("representation", ["model", "words", "never"][: loss.shape[2]]),
        "loss": ("seed task representation", loss),
        "weight": ("algorithm seed task representation", [np.resize([0.75, 0.25], loss.shape)]),
        **others,
    }
    settings = json.dumps({"algorithms": [["mine", {}]]})
    netcdf.write(tmp_path / "scenario.nc", variables, {"settings": settings})
    return representation_section(Result(tmp_path / "scenario.nc"))


def frame(table):
    return pd.read_csv(StringIO(table.csv()), index_col=0)


@pytest.fixture
def reordered(tmp_path):
    """Two seeds that give the same four tasks in opposite orders."""
    return section(
        tmp_path,
        np.array([LOSS, LOSS[::-1]]),
        error_rate=("seed task representation", [ERRORS, ERRORS[::-1]]),
        task_name=("seed task", [list("abcd"), list("dcba")]),
    )


def test_error_rates_stand_beside_losses(reordered):
    assert reordered.answer == [
        'Of the representations, "model" has the least mean loss (0.4), by more than chance. '
        '"model" makes 5.0% errors.'
    ]
    representations, choices = (frame(t)[["mean_loss", "error_percent"]] for t in reordered.parts)
    np.testing.assert_allclose(representations.loc[["model", "words"]], [[0.4, 5], [0.75, 20]])
    np.testing.assert_allclose(choices.loc[["mine", "(random)"]], [[0.4875, 8.75], [0.575, 12.5]])


def test_intervals_are_over_tasks_since_seeds_only_reorder_them(reordered):
    words = frame(reordered.parts[0]).loc["words"]
    margin = 3.182446 * 0.1 / 2  # Student's t for the differences 0.3, 0.3, 0.3 and 0.5
    assert words["behind_best_high"] == pytest.approx(0.35 + margin)


def test_ready_losses_are_compared_by_seed_and_ties_are_named(tmp_path):
    found = section(tmp_path, np.array([LOSS, LOSS[:, ::-1], LOSS]))
    assert found.answer[0].endswith('but the lead over "words" may be chance.')
    (table,) = found.parts
    assert "error_percent" not in frame(table)


def test_absent_experts_are_averaged_where_present_and_no_winner_is_named(tmp_path):
    loss = np.column_stack([LOSS, np.full(4, np.nan)])
    loss[2:, 1] = np.nan
    found = section(tmp_path, loss[None])
    assert frame(found.parts[0])["mean_loss"].to_dict() == pytest.approx(
        {"model": 0.4, "words": 0.55}
    )
    assert not found.answer


def test_tasks_that_drift_together_do_not_count_as_independent(tmp_path):
    """One representation leads for 110 tasks and the other for 91. As 201 independent tasks, with
    differences of 0.1 and -0.06, the first would be ahead by almost five standard errors."""
    loss = np.column_stack([np.ones(201), np.repeat([1.1, 0.94], [110, 91])])
    names = [[str(task) for task in range(201)]]
    found = section(tmp_path, loss[None], task_name=("seed task", names))
    assert found.answer[0].endswith("may be chance.")
    assert frame(found.parts[0])["mean_loss"]["words"] == pytest.approx(loss[:, 1].mean())
