import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.model import TransferRegressor, load


def test_a_tiny_stand_in_for_zero_is_named_and_does_not_inflate_its_lognormal_task():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": list("abcdef") * 20, "price": rng.normal(size=120)})
    amounts = rng.lognormal(3, 0.3, 120)
    amounts[5] = 1e-9
    model = TransferRegressor("shop", "mixed", likelihood="lognormal")
    with pytest.raises(LifelongError, match=r"row 5 \(1e-09, in 'f'\)"):
        model.fit(frame, amounts)
    with pytest.warns(UserWarning, match=r"row 5 \(1e-09, in 'f'\)"):
        model.set_params(keep_wild_targets=False).fit(frame, amounts)
    by_shop = model.predict(frame).reshape(20, 6).mean(axis=0)
    assert by_shop == pytest.approx(np.exp(3 + 0.3**2 / 2), rel=0.15)


def test_one_further_row_is_wild_by_the_standard_of_a_model_that_has_no_rows(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": list("abcdef") * 20, "price": rng.normal(size=120)})
    TransferRegressor("shop", "mixed").fit(frame, rng.normal(100, 5, 120)).save(tmp_path / "m.nc")
    model, row = load(tmp_path / "m.nc"), frame.iloc[[3]]
    before = model.predict(frame)
    with pytest.raises(LifelongError, match=r"row 3 \(9999, in 'd'\)"):
        model.partial_fit(row, [9999])
    with pytest.warns(UserWarning, match="left out"):
        model.set_params(keep_wild_targets=False).partial_fit(row, [9999])
    np.testing.assert_array_equal(model.predict(frame), before)

    model.set_params(keep_wild_targets=None).partial_fit(row, [150])
    assert model.predict(row) > before[3]
    assert "large" in model.partial_fit(row.assign(shop="large"), [9999]).tasks_
