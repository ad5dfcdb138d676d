import os
import shutil

import pytest
from hypothesis import settings

for pool in ("OMP", "OPENBLAS"):  # the matrices are small, and tests run side by side
    os.environ.setdefault(f"{pool}_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of many runs compiles lifelong afresh

pytest.register_assert_rewrite("tests.manual", "tests.project")
from tests.project import SMALL, Project  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def published_data():
    if not os.environ.get("LIFELONG_DATA"):
        pytest.skip("LIFELONG_DATA names no folder of the published data sets")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """A finished run of the small config. Do not change it."""
    project = Project(tmp_path_factory.mktemp("undisturbed"))
    project.run(SMALL)
    return project


@pytest.fixture(params=["in place"])
def finished(request, undisturbed, tmp_path):
    """A copy of that run: as it was, or else without Snakemake's records or the files' dates."""
    if request.param == "in place":
        shutil.copytree(undisturbed.folder, tmp_path / "copy")
    else:
        without = shutil.ignore_patterns(".snakemake")
        shutil.copytree(undisturbed.folder, tmp_path / "copy", False, without, shutil.copyfile)
    return Project(tmp_path / "copy")


@pytest.fixture
def save(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
