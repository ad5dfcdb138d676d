"""Every built-in transfer method under every likelihood of a model, with nothing left to tune."""

import pytest

from lifelong.model import TransferClassifier, TransferRegressor
from lifelong.model.kinds import BUILT_IN

REGRESSIONS = ("normal", "poisson", "lognormal")
CASES = [
    pytest.param(kind, likelihood, id=f"{kind}-{likelihood}")
    for kind, method in BUILT_IN.items()
    for likelihood in method.likelihoods
    if likelihood in (*REGRESSIONS, "bernoulli")
]
OUTSIDE = {"normal": "Ridge", "bernoulli": "LogisticRegression", "poisson": "PoissonRegressor"}


def estimator(kind, likelihood, **options):
    method = {"kind": kind} | {name: getattr(BUILT_IN[kind], name) for name in BUILT_IN[kind].grid}
    if kind == "sklearn":
        method["estimator"] = f"sklearn.linear_model.{OUTSIDE[likelihood]}"
    if likelihood == "bernoulli":
        return TransferClassifier("task", method, **options)
    return TransferRegressor(
        "task", method, likelihood=likelihood, keep_wild_targets=True, **options
    )


def means(model, frame):
    has_classes = hasattr(model, "predict_proba")
    return model.predict_proba(frame)[:, 1] if has_classes else model.predict(frame)
