import numpy as np
import pytest
import xarray as xr

from lifelong.datasets.synthetic import Linear, Planted
from lifelong.tasks import stream as streams
from lifelong.tasks.file import open_tasks, write_tasks


def weights(source):
    return np.array([np.linalg.lstsq(x, y)[0] for x, y in source.load(0).read(0, source.tasks)])


def test_features_and_weights_lie_on_the_unit_sphere_and_noise_is_as_asked():
    source = Linear(tasks=3, samples=20_000, dimension=4, noise=0.1)
    x, y = next(iter(source.load(0).read(0, 1)))
    assert np.linalg.norm(x, axis=1) == pytest.approx(1)
    assert np.linalg.norm(weights(source), axis=1) == pytest.approx(1, abs=0.01)
    assert (y - x @ weights(source)[0]).std() == pytest.approx(0.1, rel=0.02)


@pytest.mark.parametrize(
    ("kind", "options", "rank"),
    [
        (Linear, {}, 6),
        (Linear, {"shared_weights": True}, 1),
        (Linear, {"rank": 2}, 2),
        (Planted, {}, 3),
    ],
)
def test_tasks_share_the_structure_that_is_asked_for(kind, options, rank):
    source = kind(tasks=20, samples=30, dimension=6, noise=0, **options)
    assert np.linalg.matrix_rank(weights(source), tol=1e-8) == rank


def test_a_longer_stream_extends_a_shorter_one():
    short, long = (Linear(tasks=n, samples=5, dimension=2).load(7).read(2, 4) for n in (4, 9))
    np.testing.assert_array_equal(short.targets, long.targets)


def test_a_file_is_a_ragged_array_that_is_written_and_read_in_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_VALUES", 100)
    stream = Linear(tasks=30, samples=12, min_samples=1, dimension=3).load(0)
    whole = stream.read(0, 30)
    write_tasks(tmp_path / "tasks.nc", stream, {})
    with open_tasks(tmp_path / "tasks.nc") as stored:
        blocks = [stored.read(*span) for span in stored.spans()]
    assert max(block.features.size + block.targets.size for block in blocks) <= 100
    np.testing.assert_array_equal(np.vstack([block.features for block in blocks]), whole.features)
    with xr.open_dataset(tmp_path / "tasks.nc") as file:
        assert file.row_size.sample_dimension == "sample"
        np.testing.assert_array_equal(file.y, whole.targets)
