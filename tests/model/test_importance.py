import numpy as np
import pandas as pd
import pytest

from lifelong.model import TransferRegressor
from lifelong.model.importance import importance_of_columns
from lifelong.tasks.splits import RowSplit


def test_a_column_matters_by_what_the_trees_gain_from_it_on_held_out_rows():
    """`bowl` has no slope, and `noise` can be learned by heart. Shuffling a term with the variance
    v adds 2 v to the squared error."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(-1, 1, (600, 2)), columns=["bowl", "noise"])
    frame = frame.assign(shop=rng.choice(list("ab"), 600), day=rng.choice(list("xyz"), 600))
    bowl, day = 6 * frame.bowl**2, 2.0 * (frame.day == "x")
    y = bowl + day + rng.normal(0, 0.3, 600)
    model = TransferRegressor("shop", "trees").fit(frame, y).model_
    found = importance_of_columns(model.fitted.recipe, model.fitted.data, model.columns, RowSplit())
    assert [each.column for each in found[:2]] == ["bowl", "day"]
    added = {each.column: each.score_when_shuffled**2 - each.score**2 for each in found}
    expected = {"bowl": 2 * bowl.var(), "day": 2 * day.var(), "noise": 0, "shop": 0}
    assert added == pytest.approx(expected, rel=0.2, abs=0.05)
