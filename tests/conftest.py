import os

import pytest
from hypothesis import settings

for pool in ("OMP", "OPENBLAS"):  # the matrices are small, and tests run side by side
    os.environ.setdefault(f"{pool}_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def published_data():
    if not os.environ.get("LIFELONG_DATA"):
        pytest.skip("LIFELONG_DATA names no folder of the published data sets")


@pytest.fixture
def project(tmp_path):
    from tests.project import Project

    return Project(tmp_path)
