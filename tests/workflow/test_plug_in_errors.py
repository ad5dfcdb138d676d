"""A plug-in that raises is reported with its file and line."""

import pytest

from lifelong import LifelongError
from lifelong.atomic import atomic
from lifelong.pipeline.causes import explained
from lifelong.pipeline.plan import make_plan

FAILING = """\
import numpy as np
from helper import divide

class Mine:
    def __init__(self, n_representations, n_tasks, rng):
        self.k = n_representations
    def weights(self):
        return np.full(self.k, 1 / self.k)
    def update(self, losses):
        divide(losses)

class Unshapely(Mine):
    def update(self, losses):
        np.linalg.inv(np.zeros((2, 2)))

class Leaving(Mine):
    def update(self, losses):
        raise SystemExit(0)
"""


def config_of(*names):
    algorithms = {name: f"mine.py:{name}" for name in names}
    return {"seeds": [0], "scenarios": {"g": {"losses": {"kind": "gap"}}}, "algorithms": algorithms}


def test_in_a_job(project):
    project.write(FAILING, "mine.py")
    project.write("def divide(losses):\n    return 1 / 0\n", "helper.py")
    project.run(config_of("Mine", "Unshapely", "Leaving"), "--keep-going", fails=True)
    assert "ZeroDivisionError" in project.output and "Traceback" not in project.output
    for place in ("helper.py, line 2, in divide", "mine.py, line 14", "mine.py, line 18"):
        assert place in project.output


@pytest.mark.parametrize("line", ["import absent", "raise SystemExit(0)", "def broken(:"])
def test_on_import(project, line):
    project.write(f"x = 1\n{line}\n", "mine.py")
    project.write(config_of("Mine"))
    with pytest.raises(LifelongError, match=r"mine\.py, line 2"):
        make_plan(project.folder / "config.yaml")


def test_a_plug_in_that_fails_in_mid_write_is_not_taken_for_a_full_disk(tmp_path):
    with pytest.raises(LifelongError) as raised, atomic(tmp_path / "tasks.nc"):
        (tmp_path / "absent.csv").read_text()
    assert explained(raised.value).startswith("FileNotFoundError")
    assert "test_plug_in_errors.py, line" in explained(raised.value)
