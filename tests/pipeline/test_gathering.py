import numpy as np
import xarray as xr

from lifelong import netcdf
from lifelong.pipeline.gathering import read_dataset, stack, write_dataset
from lifelong.pipeline.stacking import copy_stacked


def test_a_large_variable_is_gathered_as_a_small_one_is(tmp_path):
    values = np.arange(24.0).reshape(2, 3, 4)
    files = [[tmp_path / f"{a}{seed}.nc" for seed in range(3)] for a in range(2)]
    for a, seed in np.ndindex(2, 3):
        variables = {"task": ("task", [1, 2, 3, 4]), "w": ("task", values[a, seed])}
        netcdf.write(files[a][seed], variables | ({"only_b": ("", 7.0)} if a else {}), {})
    data = stack(files, ["w", "only_b"], algorithm=["a", "b"], seed=[0, 1, 2])
    np.testing.assert_array_equal(data.w, values)
    np.testing.assert_array_equal(data.only_b, [[np.nan] * 3, [7] * 3])

    write_dataset(tmp_path / "whole.nc", data, {})
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "whole.nc"), data)

    with netcdf.create(tmp_path / "all.nc", {}) as file:
        netcdf.put(file, {axis: (axis, data[axis].values) for axis in data.w.dims})
        copy_stacked(file, "w", "algorithm seed task", files)
    xr.testing.assert_equal(xr.load_dataset(tmp_path / "all.nc"), data[["w"]])


def test_a_folder_in_memory_holds_what_a_real_one_does_and_is_never_made(tmp_path):
    def gathered(folder):
        variables = {"task": ("task", ["a", "é"]), "w": ("task", [1.0, np.nan])}
        netcdf.write(folder / "one.nc", variables, {})
        data = stack([folder / "one.nc"], ["w"], seed=[3])
        write_dataset(folder / "all.nc", data, {"notes": "[]", "seed": [3]})
        return read_dataset(folder / "all.nc")

    with netcdf.in_memory(tmp_path / "nowhere"):
        held, _ = gathered(tmp_path / "nowhere"), gathered(tmp_path / "real")
    xr.testing.assert_identical(held, xr.load_dataset(tmp_path / "real/all.nc"))
    assert [path.name for path in tmp_path.iterdir()] == ["real"]
