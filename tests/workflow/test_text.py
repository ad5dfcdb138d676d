import shutil

import numpy as np
import pandas as pd
import pytest

from lifelong.datasets.table import Table
from tests.project import edited
from tests.texts import MODEL, requests

TICKETS = {"kind": "table", "path": "tickets.csv", "task_column": "team", "target": "urgent"}
CONFIG = {
    "seeds": [0, 1],
    "datasets": {"tickets": TICKETS | {"text_column": "message"}},
    "scenarios": {"text": {"dataset": "tickets"}},
    "algorithms": {"ftl": {}},
    "figures": {"dpi": 40, "weights": False},
}


@pytest.fixture
def tickets(project):
    """Six teams' messages. A message tells whether it is urgent, and its `hour` does not."""
    texts, labels = requests(tasks=6, rows=60)
    frame = pd.DataFrame(
        {
            "team": np.repeat(list("abcdef"), 60),
            "message": np.ravel(texts),
            "hour": np.random.default_rng(1).integers(24, size=360),
            "urgent": np.where(labels.ravel(), "yes", "no"),
        }
    )
    frame.to_csv(project.folder / "tickets.csv", index=False)
    return project


def test_text_and_numeric_representations_compete(tickets):
    families = [
        "identity",
        {"random_features": {"dimension": 25}},
        {"hashed_text": {"label": "Words"}},
    ]
    tickets.run(edited(CONFIG, seeds=[0], scenarios__text__representations=families))
    losses = tickets.dataset("regret/text.nc").isel(seed=0)
    assert list(losses.representation) == ["identity", "25 random features", "Words"]
    np.testing.assert_allclose(losses.radius, [1, 5, 512**0.5])
    *numeric, words = losses.error_rate.mean("task").values
    assert words < 0.1 < 0.4 < min(numeric)
    summary = " ".join((tickets.results / "summary.txt").read_text().split())
    assert '"Words" has the least mean loss' in summary and f"{words:.1%} errors" in summary


@pytest.mark.parametrize("bad_rows", ["drop", "fill"])
def test_every_text_of_a_stream_is_among_those_that_are_encoded(tmp_path, bad_rows):
    texts = ["007", " padded ", "NA", "", "two\nlines", "Rain", "rain", "1.50"]
    frame = pd.DataFrame({"team": list("abababab"), "y": range(8), "message": texts})
    frame.to_csv(tmp_path / "t.csv", index=False)
    keys = {"task_column": "team", "target": "y", "text_column": "message", "bad_rows": bad_rows}
    table = Table(path=tmp_path / "t.csv", **keys)
    assert {"007", "Rain", "rain"} <= set(table.load(0).texts) <= set(table.distinct_texts())


@pytest.mark.encoder
def test_a_real_model_encodes_once_until_its_files_change(tickets):
    from lifelong.text.model_files import find_model

    config = edited(CONFIG, scenarios__text__representations={"encoder": {"model": MODEL}})
    assert "encode/tickets" in tickets.run(config)
    by_name = tickets.dataset("regret/text.nc")
    assert by_name.error_rate.mean() < 0.08

    folder = shutil.copytree(find_model(MODEL), tickets.folder / "copy")
    config = edited(
        config, seeds=[1, 2], scenarios__text__representations={"encoder": {"model": "copy"}}
    )
    assert "encode/tickets" not in tickets.run(config)
    by_folder = tickets.dataset("regret/text.nc")
    np.testing.assert_array_equal(by_folder.loss.sel(seed=1), by_name.loss.sel(seed=1))

    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 8}')
    assert "encode/tickets" in tickets.run(config)
    assert "first 8 tokens" in " ".join((tickets.results / "summary.txt").read_text().split())
