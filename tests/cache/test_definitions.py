"""An edit of a user's file reruns what it can affect, and nothing else in that file."""

import ast

import pytest

from lifelong.cache.definitions import needed_by

FILE = """
import numpy as np
import for_its_effect

NOISE = 0.1
UNITS = 32
TABLE = {}

def helper(rng):
    return rng.normal(0, NOISE)

def filler():
    TABLE["a"] = 1

unused = filler()

def stream(rng):
    yield np.ones((1, 1)) * TABLE["a"], [helper(rng)]

class Network:
    grid = {"step": np.geomspace(0.01, 1, 3)}

    def predict(self, x):
        return UNITS * self.layers.eval()

if __name__ == "__main__":
    print(Network())
"""


def changes_the_stream(old, new, text=FILE):
    assert old in text
    before, after = (needed_by("stream", ast.parse(t)) for t in (text, text.replace(old, new)))
    return ast.unparse(before) != ast.unparse(after)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("UNITS *", "UNITS +"),
        ("UNITS = 32", "UNITS = 8"),
        ("0.01, 1, 3", "0.01, 1, 5"),
        ("class Network:", "import math\nclass Other(Exception): x = math.pi\nclass Network:"),
        ("print(", "repr("),
    ],
)
def test_an_edit_that_it_cannot_reach_changes_nothing(old, new):
    assert not changes_the_stream(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("NOISE = 0.1", "NOISE = 0.2"),
        ("rng.normal", "rng.uniform"),
        ('TABLE["a"] = 1', 'TABLE["a"] = 2'),
        ("import numpy as np", "import cupy as np"),
        ("import for_its_effect", ""),
        ("UNITS = 32", "UNITS = 32\nVERSION = 2"),
        ("UNITS = 32", "UNITS = 32\nNOISE *= 2"),
        ("UNITS = 32", "UNITS = np.random.randint(9)"),
        ("UNITS = 32", "UNITS = NOISE = 32"),
        ("class Network:", "class Network:\n    TABLE['a'] = 3"),
        ("class Network:", "@register\nclass Network:"),
        ("def predict(self, x)", "def predict(self, x=TABLE.pop('a'))"),
    ],
)
def test_an_edit_that_may_affect_it_counts(old, new):
    assert changes_the_stream(old, new)


def test_code_that_looks_names_up_depends_on_the_whole_file():
    assert changes_the_stream(
        "UNITS *", "UNITS +", FILE.replace("helper(rng)]", "globals()[name]]")
    )
