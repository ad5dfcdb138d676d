import numpy as np
import pandas as pd
import pytest

from lifelong import LifelongError
from lifelong.model import TransferRegressor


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
