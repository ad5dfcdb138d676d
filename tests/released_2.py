"""What was asked of the models and pickles in `fixtures/release_2`.

Release 2 (commit e5d8ab2) stored each object, and what these functions then returned for it.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

FIXTURES = Path(__file__).parent / "fixtures/release_2"


def rows(name):
    """`shops` trained the models. `later` has a new shop, and labels in another letter case."""
    return pd.read_csv(FIXTURES / f"{name}.csv")


def target(model, table):
    return table.sold_out if hasattr(model, "predict_proba") else table.revenue


def predictions(model):
    """Probabilities, or predictions beside their intervals."""
    later = rows("later")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?!The model was fitted again)", UserWarning)
        if hasattr(model, "predict_proba"):
            return model.predict_proba(later)
        return np.column_stack([model.predict(later), model.predict_interval(later)])


def learn_on(model):
    later = rows("later")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        model.partial_fit(later, target(model, later))
    return predictions(model)


def combine(combiner, steps):
    combined = []
    for step in steps:
        rng = np.random.default_rng(step)
        forecasts = 10 + rng.normal(0, [0.5, 1, 2])
        combined.append(combiner.predict(forecasts))
        combiner.update(forecasts, 10 + rng.normal(0, 0.3))
    return np.array(combined)
