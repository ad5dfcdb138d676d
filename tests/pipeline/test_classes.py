from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML
from sklearn.datasets import load_digits

from lifelong import LifelongError, compute, plot
from lifelong.cli import main
from lifelong.datasets.table import Table
from lifelong.model import TransferClassifier
from lifelong.report.classes.figures import forgetting_figure
from lifelong.report.classes.section import class_section
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result

MESSAGES = pd.read_csv(Path(__file__).parents[2] / "examples" / "messages.csv")


def digits(seeds=(0,), **entry):
    datasets = {"digits": {"classes_per_task": 2}}
    return compute(
        {"seeds": seeds, "datasets": datasets, "transfer": {"s": {"dataset": "digits", **entry}}}
    )


class Latest:
    """It knows only the means of the last task's classes, and records what it is given."""

    likelihoods = ("multinomial",)
    grid: ClassVar = {"sign": [-1, 1]}
    given: ClassVar = []

    def __init__(self, sign: int = -1):
        self.sign = sign

    def partial_fit(self, X, y, task):
        self.given.append(set(y.tolist()))
        self.labels = np.unique(y)
        self.means = np.array([X[y == label].mean(axis=0) for label in self.labels])

    def predict(self, X, task):
        assert task is None
        return self.labels[(self.sign * ((X[:, None] - self.means) ** 2).sum(-1)).argmin(-1)]


@pytest.fixture(scope="module")
def result():
    return digits((0, 1), methods={"class_sums": {"dimension": 300}, "latest": {"kind": Latest}})


def test_scores_follow_from_the_matrix_and_the_predictions(result):
    assert result.method.values.tolist() == ["class_sums", "all_rows", "latest"]
    first = result.isel(seed=0)
    right = first.prediction == first.observation
    np.testing.assert_allclose(first.final_accuracy, right.mean("held_out"))
    np.testing.assert_allclose(
        first.accuracy_by_task[:, -1], right.groupby(first.task_of_row).mean()
    )
    np.testing.assert_allclose(result.average_accuracy, result.accuracy.mean("after_task"))
    latest = first.sel({"method": "latest"})
    assert latest.forgetting == pytest.approx(np.diag(latest.accuracy_by_task)[:-1].mean())
    assert latest.numbers_kept == 2 * 64 + 2 and np.isnan(latest.final_log_loss)
    assert (result.final_accuracy.sel({"method": "class_sums"}) > 0.95).all()
    assert result.task_name[0].values.tolist() != result.task_name[1].values.tolist()


def test_a_users_method_is_tuned_on_the_first_task_alone(result):
    assert set(result.tuned.sel({"method": "latest"}).values) == {'{"sign": 1}'}
    tuning, tasks = Latest.given[:2], Latest.given[2:7]
    assert tuning == [tasks[0]] * 2 and set().union(*tasks) == set(range(10))


def test_the_report_has_the_curves_the_heat_maps_and_the_answer(result):
    (axes,) = plot(result).axes
    curve = next(line for line in axes.lines if line.get_label() == "Class sums")
    np.testing.assert_allclose(curve.get_ydata(), 100 * result.accuracy[0].mean("seed"))
    read = Result.of_dataset(result, FigureOptions())
    image = forgetting_figure(read, FigureOptions()).panels[2].images[0].get_array()
    assert image[-1, 0] == 0 and image[0, 0] > 80 and image.mask[0, -1]
    best = float(result.final_accuracy[0].mean())
    assert f"Class sums has an accuracy of {best:.1%}" in class_section(read, None).answer[0]


def test_agents_end_as_one_learner_does_and_are_scored_after_each_step(result):
    shared = digits(agents=3, methods={"class_sums": {"dimension": 300}}).isel(method=0, seed=0)
    assert shared.final_accuracy == result.final_accuracy[0, 0]
    assert shared.accuracy.notnull().values.tolist() == [False, False, True, False, True]
    assert shared.numbers_sent > 7 * 300 * 301 / 2


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"methods": ["ella"]}, "is multinomial, and ELLA takes only"),
        ({"methods": ["stl"]}, "is multinomial, and STL takes only"),
        ({"split": "tasks"}, "split: does not apply"),
        ({"metric": "auc"}, "has many classes. Choose accuracy or log_loss"),
    ],
)
def test_what_cannot_take_many_classes_is_refused_by_the_config(entry, words):
    with pytest.raises(LifelongError, match=f"^the config: transfer.s.*{words}"):
        digits(**entry)


def test_numbered_classes_are_not_regressed_on_in_silence(tmp_path):
    x, y = load_digits(return_X_y=True)
    frame = pd.DataFrame(x[:400, 18:46]).assign(site=np.arange(400) // 100, y=y[:400])
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    with pytest.raises(LifelongError, match="set `likelihood: multinomial`"):
        Table(path=path, task_column="site", target="y").load(0)
    stream = Table(path=path, task_column="site", target="y", likelihood="multinomial").load(0)
    assert len(stream.class_names) == 10 and len(stream.sizes) == 4
    with pytest.raises(LifelongError, match=r"task_column: is missing.*classes_per_task"):
        Table(path=path, target="y")


@pytest.mark.parametrize("numbered", [False, True])
def test_init_proposes_classes_for_labelled_texts(tmp_path, numbered):
    kinds = pd.factorize(MESSAGES.topic)[0] if numbered else MESSAGES.topic
    frame = pd.DataFrame({"id": range(len(kinds)), "body": MESSAGES.message, "queue": kinds})
    frame.to_csv(tmp_path / "t.csv", index=False)
    main(["init", str(tmp_path / "t.csv"), "--to", str(tmp_path / "config.yaml")])
    settings = YAML(typ="safe").load(tmp_path / "config.yaml")["datasets"]["data"]
    assert (settings["target"], settings["text_column"]) == ("queue", "body")
    assert (settings["features"], settings["classes_per_task"]) == ([], 2)


def test_the_command_predicts_a_class_that_came_after_saving(tmp_path):
    model = TransferClassifier(
        method={"kind": "class_sums", "dimension": 300}, text_column="message"
    )
    model.fit(MESSAGES[["message"]], MESSAGES.topic)
    model.partial_fit({"message": ["gift wrap please", "wrap it as a gift"]}, ["gift"] * 2)
    model.save(tmp_path / "m.nc")
    (tmp_path / "new.csv").write_text("message\nCan you gift wrap it?\nI forgot my password\n")
    main(
        [
            "predict",
            *(str(tmp_path / n) for n in ("m.nc", "new.csv")),
            "--to",
            str(tmp_path / "p.csv"),
        ]
    )
    found = pd.read_csv(tmp_path / "p.csv")
    assert found.prediction.tolist() == ["gift", "account"]
    np.testing.assert_allclose(found.probability, model.predict_proba(found).max(axis=1), rtol=1e-5)
