import itertools
import tracemalloc
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lifelong import LifelongError
from lifelong.datasets import yielded
from lifelong.datasets.synthetic import Drifting
from lifelong.datasets.yielded import Yielded

X, Y = np.arange(6.0).reshape(3, 2), np.array([0.5, 1, 2])


def gather(tasks, **options):
    with TemporaryFile() as spool:
        stream = Yielded(**options).gather("mine.py:stream", tasks, spool)
        return stream, stream.read(len(stream.sizes) - 1, len(stream.sizes))


def test_tasks_of_any_size_and_layout_come_back_as_they_were_yielded():
    def tasks():
        reused = np.asfortranarray(X)
        yield reused[:1].tolist(), [[7]]
        yield reused, Y
        reused[:] = 0

    stream, last = gather(tasks())
    assert (list(stream.sizes), stream.likelihood, last.first) == ([1, 3], "normal", 1)
    np.testing.assert_array_equal(np.c_[last.features, last.targets], np.c_[X, Y])


@pytest.mark.parametrize(("low", "high"), [(0, 1), (False, True), (-1, 1)])
def test_two_values_in_all_are_two_classes(low, high):
    tasks = [(X, [low] * 3), (X, [high, low, high])]
    stream, last = gather(tasks)
    assert (stream.likelihood, list(last.targets)) == ("bernoulli", [1, 0, 1])
    assert bool(stream.notes) == (low == -1)
    assert gather([*tasks, (X, Y)])[0].likelihood == "normal"
    assert list(gather(tasks, likelihood="normal")[1].targets) == [high, low, high]


def test_a_data_frame_names_the_features():
    frame = pd.DataFrame({"age": [1.5, 2, 3], "owner": [True, False, True]})
    assert gather([(frame, Y)])[0].feature_names == ["age", "owner"]
    with pytest.raises(LifelongError, match=r"task 2: X has 2 features \(owner, age\)"):
        gather([(frame, Y), (frame[["owner", "age"]], Y)])


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (X, "type ndarray"),
        ((X, Y, 1), "type tuple and length 3"),
        ((X[:, 0], Y), r"X has the shape \(3,\)"),
        ((X, Y[:2]), r"y has \(2,\)"),
        ((X[:0], Y[:0]), "at least one"),
        ((X[:, :1], Y), "X has 1 features"),
        ((np.ones((3, 4097)), Y), "at most 4,096 features"),
        ((np.where(X == 3, np.nan, X), Y), r"X\[1, 1\] is nan"),
        ((np.ma.masked_equal(X, 3), Y), r"X\[1, 1\] is nan"),
        ((X, [1, 2, np.inf]), r"y\[2\] is inf"),
        ((X, ["a", "b", "a"]), "y must be a dense array of real numbers"),
        ((X * 1j, Y), "X must be"),
        ((sparse.csr_array(X), Y), "X must be"),
        (([[1, 2], [3]], Y), "X must be"),
    ],
)
def test_a_wrong_task_is_named(task, message):
    with pytest.raises(LifelongError, match=f"mine.py:stream, task 2: .*{message}"):
        gather([(X, Y), task])


def test_targets_must_suit_a_stated_likelihood():
    with pytest.raises(LifelongError, match=r"task 1: y\[0\] is 0.5, and must be one of two"):
        gather([(X, Y)], likelihood="bernoulli")


@pytest.mark.parametrize("tasks", [None, []])
def test_a_function_that_yields_nothing_is_refused(tasks):
    with pytest.raises(LifelongError, match="gave no tasks"):
        gather(tasks)


@pytest.mark.parametrize(("limit", "value"), [("MAX_TASKS", 10), ("MAX_VALUES", 60)])
def test_an_endless_stream_is_stopped(monkeypatch, limit, value):
    monkeypatch.setattr(yielded, limit, value)
    with pytest.raises(LifelongError, match="task 11: a stream must end within"):
        gather(itertools.repeat((X, Y)))


def test_memory_holds_a_few_tasks_and_not_the_stream():
    tracemalloc.start()
    gather((np.ones((1000, 10)), np.ones(1000)) for _ in range(200))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20 * 88_000


def test_drifting_tasks_move_as_asked_and_switch_at_even_intervals():
    def weights(**options):
        source = Drifting(tasks=90, samples=60, dimension=40, noise=0, **options)
        return np.array([np.linalg.lstsq(x, y)[0] for x, y in source.load(0).read(0, 90)])

    moves = np.linalg.norm(np.diff(weights(spread=0, drift=0.1, switches=2), axis=0), axis=1)
    assert list(np.flatnonzero(moves > 0.5) + 1) == [30, 60]
    assert np.median(moves) == pytest.approx(0.1, rel=0.1)
    assert weights(spread=0.3, drift=0).var(axis=0).sum() == pytest.approx(0.09, rel=0.1)


@pytest.mark.parametrize(
    ("labels", "names"), [([30, 4.0, 100], ["4", "30", "100"]), (["b", "a", "c"], ["a", "b", "c"])]
)
def test_labels_of_many_classes_are_numbered_in_their_order(labels, names):
    with TemporaryFile() as spool:
        tasks = [(X[:2], labels[:2]), (X, pd.Series(labels))]
        stream = Yielded(likelihood="multinomial").gather("mine", tasks, spool)
        assert stream.class_names == names
        assert stream.read(0, 2).targets.tolist() == [1, 0, 1, 0, 2]


@pytest.mark.parametrize("bad", [0.5, np.nan, None, " "])
def test_an_amount_or_a_gap_is_no_class(bad):
    with TemporaryFile() as spool, pytest.raises(LifelongError, match=r"y\[1\] is .* whole number"):
        Yielded(likelihood="multinomial").gather("mine", [(X, [1, bad, 2])], spool)
