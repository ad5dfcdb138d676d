import shutil
import subprocess
import sys

import pytest

from tests.project import ROOT, SMALL


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the files that this checkout tracks, as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.installed
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_runs_in_an_empty_folder(
    source, repository, project, tmp_path_factory, undisturbed
):
    home = tmp_path_factory.mktemp("environment")
    project.call([sys.executable, "-m", "venv", home])
    pip, lifelong = home / "bin/pip", home / "bin/lifelong"
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        project.call([pip, "wheel", "--no-deps", "--wheel-dir", home, repository])
        (requirement,) = home.glob("lifelong-*.whl")
    project.call([pip, "install", "--constraint", ROOT / "constraints.txt", requirement])

    assert "scenario_figures__worst_case" in project.call([lifelong, "run", "--dry-run"])
    project.call([lifelong, "init"])
    assert (project.folder / "config.yaml").read_text() == (ROOT / "config.yaml").read_text()
    project.write(SMALL)
    assert "best first" in project.call([lifelong, "run"])
    project.assert_same_results(undisturbed)
    project.call([lifelong, "run", "config.yaml", "--report", "snakemake.html"])
