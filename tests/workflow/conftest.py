import shutil

import pytest

from tests.project import SMALL, Project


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
