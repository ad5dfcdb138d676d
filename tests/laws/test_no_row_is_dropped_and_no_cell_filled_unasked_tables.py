"""Law 4 for grouped tables: whatever a cell holds, the table is read whole or the user is asked."""

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from lifelong import LifelongError
from lifelong.cli import main
from lifelong.datasets.table import Table
from lifelong.likelihoods import LIKELIHOODS

ROWS = 60
KNOWN_MARKS = ["", "NA", "#N/A"]
OTHER_CELLS = ["-", "<2", ">9", "3 kg", "$4", "4,5,6", "trace", "0", "-1", "99999", "1e200"]


def clean_table(likelihood, rng):
    x = rng.uniform(1, 9, ROWS).round(2)
    y = rng.poisson(20 + x) + 1 if likelihood != "bernoulli" else rng.integers(2, size=ROWS)
    return pd.DataFrame({"shop": np.repeat(list("ABCD"), ROWS // 4), "x": x, "y": y}).astype(str)


def read_whole(settings):
    """The numbers of the rows in which `x` was filled, or None if the user was asked something."""
    try:
        stream = Table(**settings).load(0)
    except LifelongError:
        return None
    assert sorted(stream.row_in_table) == list(range(2, ROWS + 2))
    features = stream.read(0, len(stream.sizes)).features
    return stream.row_in_table[np.isnan(features).any(axis=1)].tolist()


@pytest.mark.parametrize("column", ["shop", "x", "y"])
@pytest.mark.parametrize("likelihood", LIKELIHOODS)
def test_a_config_with_no_instruction_drops_nothing_and_fills_nothing(tmp_path, likelihood, column):
    rng, path = np.random.default_rng(0), tmp_path / "table.csv"
    settings = {"path": path, "task_column": "shop", "target": "y", "likelihood": likelihood}
    for cell in [*rng.permutation(KNOWN_MARKS + OTHER_CELLS)[:4], "99999"]:
        table = clean_table(likelihood, rng)
        table.loc[rng.integers(1, ROWS - 1), column] = cell
        table.to_csv(path, index=False)
        assert not read_whole(settings)


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("cell", KNOWN_MARKS + OTHER_CELLS)
def test_init_drops_nothing_and_fills_only_a_known_mark(tmp_path, column, cell):
    table, path = clean_table("normal", np.random.default_rng(1)), tmp_path / "table.csv"
    table.loc[7, column] = cell
    table.to_csv(path, index=False)
    try:
        main(["init", str(path), "--to", str(tmp_path / "config.yaml")])
    except SystemExit as question:
        assert "row 9" in str(question)
        return
    settings = YAML(typ="safe").load(tmp_path / "config.yaml")["datasets"]["data"]
    del settings["kind"]
    filled = read_whole(settings | {"path": path})
    assert filled == [9] if cell in KNOWN_MARKS else not filled
