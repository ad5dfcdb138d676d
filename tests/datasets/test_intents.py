import json

import numpy as np
import pytest

from lifelong.datasets.intents import Intents


@pytest.fixture
def small_copy(tmp_path, monkeypatch):
    """Files of the published form: one domain of five intents, with three texts each."""
    parts = {
        part: [[f"{intent} {part}", intent] for intent in "edcba"]
        for part in ("test", "val", "train", "oos_train")
    }
    (tmp_path / "data_full.json").write_text(json.dumps(parts))
    (tmp_path / "domains.json").write_text(json.dumps({"letters": list("daecb")}))
    monkeypatch.setattr(
        "lifelong.datasets.intents.fetch", lambda address, _: tmp_path / address.rpartition("/")[2]
    )


def labelled_texts(stream):
    targets = stream.read(0, len(stream.names)).targets
    return [(stream.texts[i], label) for i, label in zip(stream.text_of_row, targets, strict=True)]


def test_sorted_intents_are_paired_and_their_first_texts_taken(small_copy):
    stream = Intents(texts_per_intent=2, shuffle=False).load(0)
    assert stream.names == ["a or b", "c or d"]
    assert labelled_texts(stream)[:4] == [
        ("a train", 0),
        ("b train", 1),
        ("a val", 0),
        ("b val", 1),
    ]


def test_a_seed_changes_only_the_order(small_copy):
    source = Intents(texts_per_intent=3)
    first, second = source.load(0), source.load(1)
    assert first.texts == second.texts == source.distinct_texts()
    assert labelled_texts(first) != labelled_texts(second)
    assert sorted(labelled_texts(first)) == sorted(labelled_texts(second))


def test_the_published_data_gives_70_tasks_that_share_no_text(published_data):
    stream = Intents().load(0)
    assert (len(stream.names), len(stream.texts), 0) == Intents().size()[:3] == (70, 7000, 0)
    assert np.all([y.sum() == 50 for _, y in stream.read(0, 70)])
    assert "CC BY 3.0" in stream.notes[0]
