import numpy as np
import pytest
import xarray as xr

from lifelong import netcdf
from lifelong.cache.seals import is_intact, read_seal, seal


@pytest.fixture
def sealed(tmp_path):
    path = tmp_path / "a.nc"
    netcdf.write(path, {"x": ("row", np.arange(100_000.0))}, {})
    seal(path, "abc", {"numpy": "2"}, [], None)
    return path


def test_a_sealed_file_is_still_netcdf(sealed):
    assert read_seal(sealed).job == "abc" and is_intact(sealed)
    np.testing.assert_array_equal(xr.load_dataset(sealed).x, np.arange(100_000))


def test_any_flipped_bit_of_the_content_is_found(sealed):
    whole = sealed.read_bytes()
    end = whole.rindex(b"\nlifelong seal")
    for place in [0, end - 1, end, *np.random.default_rng(0).integers(end, size=30)]:
        sealed.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        assert not is_intact(sealed)


def test_the_quick_check_finds_a_file_that_was_cut(sealed):
    whole = sealed.read_bytes()
    for cut in (b"", whole[:-1], whole[:5000], whole[1:], whole + b"x"):
        sealed.write_bytes(cut)
        assert read_seal(sealed) is None
