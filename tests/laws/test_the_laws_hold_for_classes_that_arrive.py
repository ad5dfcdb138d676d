"""Laws 1, 3, 4 and 6, for every built-in method that takes many classes."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from lifelong import LifelongError, compute
from lifelong.model import TransferClassifier, load
from lifelong.model.archive import read_archive
from lifelong.model.kinds import BUILT_IN

METHODS = {
    kind: {"kind": kind, "dimension": 60} if hasattr(method, "dimension") else {"kind": kind}
    for kind, method in BUILT_IN.items()
    if "multinomial" in method.likelihoods
}
RNG, CLASSES = np.random.default_rng(0), np.arange(120) % 6
FRAME = pd.DataFrame(
    RNG.normal(0, 1.5, (6, 3))[CLASSES] + RNG.normal(0, 1, (120, 3)), columns=[*"abc"]
)
FRAME["late"] = (CLASSES >= 2) * RNG.normal(CLASSES, 1)  # It does not vary in the first task.
LABELS, EARLY = np.array([*"uvwxyz"])[CLASSES], CLASSES < 4


def study(frame):
    table = {"kind": "table", "path": frame.assign(label=LABELS), "target": "label"}
    datasets = {"d": table | {"classes_per_task": 2, "shuffle": False}}
    entry = {"dataset": "d", "methods": METHODS}
    return compute({"seeds": [0], "datasets": datasets, "transfer": {"s": entry}})


@pytest.fixture(scope="module")
def plain():
    return study(FRAME)


def test_later_tasks_change_no_earlier_score(plain):
    changed = study(FRAME.where(pd.Series(EARLY), 5 * FRAME + 20, axis=0))
    assert changed.accuracy_by_task[..., :2, :].equals(plain.accuracy_by_task[..., :2, :])
    assert not changed.accuracy_by_task.equals(plain.accuracy_by_task)


def test_units_do_not_matter(plain):
    changed = study(
        FRAME.assign(a=1e-6 * FRAME.a, b=1e4 * FRAME.b + 1e8, late=1e3 * FRAME.late + 7)
    )
    assert changed.prediction.equals(plain.prediction)
    np.testing.assert_allclose(changed.final_log_loss, plain.final_log_loss, rtol=1e-3)


@pytest.mark.parametrize("row", [0, 4])
def test_one_bad_cell_does_bounded_harm(plain, row):
    spoilt = FRAME.copy()
    spoilt.loc[row, "a"] = 1e9
    harm = plain.final_accuracy - study(spoilt).final_accuracy
    assert harm.drop_sel({"method": "fine_tune"}).max() < 0.11  # What it forgets is a toss-up.


@pytest.mark.parametrize("kind", METHODS)
def test_a_file_predicts_as_its_model_and_has_no_row(kind, tmp_path):
    model, path = TransferClassifier(method=METHODS[kind]), tmp_path / "model.nc"
    model.fit(FRAME[EARLY], LABELS[EARLY]).save(path)
    np.testing.assert_allclose(load(path).predict_proba(FRAME), model.predict_proba(FRAME))
    stored = np.abs(np.concatenate([array.ravel() for array in read_archive(path)[1].values()]))
    raw, method = FRAME[EARLY].to_numpy(), model.model_.fitted.method
    scaled = model.model_.fitted.scaling.features(raw)
    for x in raw, scaled, scaled / getattr(method, "_length", 1):
        assert not np.isclose(np.abs(x[:, :3, None]), stored, 1e-6, 0).any(-1).all(-1).any()

    if not BUILT_IN[kind].learns_from_state:
        with pytest.raises(LifelongError, match="keep_rows"):
            load(path).partial_fit(FRAME[~EARLY], LABELS[~EARLY])
        model.save(path, keep_rows=True)
    loaded, model = (m.partial_fit(FRAME[~EARLY], LABELS[~EARLY]) for m in (load(path), model))
    assert loaded.classes_.tolist() == [*"uvwxyz"]
    np.testing.assert_allclose(loaded.predict_proba(FRAME), model.predict_proba(FRAME), atol=1e-9)


def test_the_saved_sums_of_few_rows_do_not_single_them_out_and_still_keep_their_classes(tmp_path):
    x, y = load_digits(return_X_y=True)
    early, late = (np.flatnonzero(side)[:200] for side in (y < 7, y >= 7))
    model = TransferClassifier(method={"kind": "class_sums", "dimension": 600})
    never_saved = deepcopy(model.fit(x[early], y[early]))
    model.save(tmp_path / "model.nc")

    method, scaling = model.model_.fitted.method, model.model_.fitted.scaling
    rows = model._encode(x[early]).features
    z = method._random_features(scaling.features(rows))
    arrays = [a for a in read_archive(tmp_path / "model.nc")[1].values() if a.size >= 600]
    assert sum(array.size for array in arrays) < z.size
    known = np.hstack([a if len(a) == 600 else a.T for a in arrays])
    misses = z.T - known @ np.linalg.lstsq(known, z.T)[0]
    assert np.all(np.linalg.norm(misses, axis=0) > 0.05 * np.linalg.norm(z, axis=1))

    loaded, test = load(tmp_path / "model.nc"), slice(1000, None)
    exact, blurred = (m.partial_fit(x[late], y[late]) for m in (never_saved, loaded))
    assert blurred.score(x[test], y[test]) > max(0.85, exact.score(x[test], y[test]) - 0.02)


@pytest.mark.parametrize("kind", METHODS)
def test_a_class_of_one_row_is_not_passed_on(kind, tmp_path):
    model = TransferClassifier(method=METHODS[kind]).fit(FRAME, LABELS)
    model.partial_fit(FRAME.iloc[[0, 0]], ["lone", "lone"])
    with pytest.raises(LifelongError, match="'lone' have only one row"):
        model.save(tmp_path / "model.nc")
    assert not list(tmp_path.iterdir())
