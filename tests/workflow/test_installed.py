import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.manual import copy_example_tables, follow, follow_the_tutorial
from tests.project import ROOT, SMALL

NEWEST_PYTHON = "python=3.15"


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


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, repository, tmp_path_factory):
    """The `bin` folder of a new environment with lifelong in it."""
    home = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", home], check=True)
    pip, requirement = home / "bin/pip", f"git+{repository.as_uri()}"
    if request.param == "wheel":
        subprocess.run([pip, "wheel", "--no-deps", "--wheel-dir", home, repository], check=True)
        (requirement,) = home.glob("lifelong-*.whl")
    constraints = ["--constraint", ROOT / "constraints.txt"]
    subprocess.run([pip, "install", *constraints, requirement], check=True)
    yield home / "bin"
    shutil.rmtree(home)


@pytest.fixture
def outside(project):
    """A folder from which the checkout cannot be imported."""
    project.environment.pop("PYTHONPATH", None)
    return project


@pytest.mark.installed
def test_the_installed_command_runs_in_an_empty_folder(installed, outside, undisturbed):
    outside.use(installed)
    assert "results/figures/worst_case.png" in outside.lifelong("run", "--dry-run")
    outside.lifelong("init")
    assert (outside.folder / "config.yaml").read_text() == (ROOT / "config.yaml").read_text()
    outside.write(SMALL)
    assert "Scenario: easy" in outside.lifelong("run")
    outside.assert_same_results(undisturbed)
    outside.lifelong("run", "config.yaml", "--report", "snakemake.html")


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_the_tutorial_runs_from_an_installed_package(installed, outside):
    outside.use(installed)
    follow_the_tutorial(outside)


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_the_researchers_page_leads_to_its_figure_from_an_installed_package(installed, outside):
    outside.use(installed)
    follow(outside, "your-own-idea")
    assert (outside.results / "figures/rivals.png").is_file()


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_counts_with_an_exposure_go_from_init_to_next_month_s_intervals(installed, outside):
    rng, months = np.random.default_rng(0), pd.period_range("2023-01", "2025-01", freq="M")
    wards = [f"ward {k}" for k in range(30)]
    table = pd.MultiIndex.from_product([wards, months], names=["ward", "month"]).to_frame(False)
    table["bed_days"], table["staffing"] = rng.integers(20, 200, 750), rng.normal(1, 0.2, 750)
    rates = np.exp(np.repeat(rng.normal(-2, 0.6, 30), 25) - 0.8 * table.staffing)
    table["infections"] = rng.poisson(rates * table.bed_days * rng.gamma(8, 1 / 8, 750))
    is_next = table.month == months[-1]
    table[~is_next].to_csv(outside.folder / "wards.csv", index=False)
    table[is_next].to_csv(outside.folder / "next.csv", index=False)
    outside.use(installed)
    outside.lifelong("init", "wards.csv", "--target", "infections", "--exposure-column", "bed_days")
    outside.lifelong("run")
    outside.lifelong("predict", "results/models/data.nc", "next.csv", "--to", "predicted.csv")
    found = outside.table("../predicted.csv")
    np.testing.assert_allclose(found.prediction, (rates * table.bed_days)[is_next], rtol=0.6)
    assert (found.low >= 0).all() and found.infections.between(found.low, found.high).mean() > 0.75


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["git"], indirect=True)
@pytest.mark.parametrize("example", ["bandit", "forecasts", "intents"])
def test_an_example_runs_from_an_installed_package(installed, outside, example, published_data):
    outside.use(installed)
    text = (ROOT / "examples" / f"{example}.yaml").read_text()
    if example == "intents":  # This installation has no PyTorch.
        outside.write(text)
        assert "pip install" in outside.lifelong("run", fails=True)
        text = re.sub(r".*- encoder:.*\n", "", text)
    outside.write(text)
    outside.lifelong("run", "--config", "seeds=[0]")
    assert outside.table(f"{example}/summary.csv").meta_regret.notna().all()


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_labelled_texts_become_a_model_that_learns_a_new_class(installed, outside):
    outside.use(installed)
    copy_example_tables(outside)
    follow(outside, "classes")  # Its last line asserts that the new class is predicted.
    assert outside.table("../predictions.csv").probability.between(0, 1).all()
    accuracy = outside.table("tables/messages.csv").set_index("method").final_accuracy
    assert accuracy["class_sums"] > accuracy["fine_tune"]


@pytest.mark.installed
@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
def test_the_output_of_statsforecast_gets_next_month_s_intervals(installed, outside, tmp_path):
    """statsforecast has an environment of its own, since it needs an older pandas."""
    home = tmp_path / "statsforecast"
    outside.call([sys.executable, "-m", "venv", home])
    outside.call([home / "bin/pip", "install", "statsforecast==2.1.1"])
    outside.call([home / "bin/python", ROOT / "examples/shop_forecasts.py"])
    shutil.rmtree(home)
    outside.use(installed)
    outside.lifelong("init", "shop_forecasts.csv", "--forecasts")
    outside.lifelong("run")
    ahead = outside.table("forecasts/data.csv").query("ds == '2026-01-01'")
    assert ahead.unique_id.nunique() == 20 and ahead.y.isna().all()
    assert ahead.shared.between(ahead["shared-lo-90"], ahead["shared-hi-90"], "neither").all()


@pytest.mark.newest_python
def test_the_quick_example_runs_on_the_newest_python(repository, outside, tmp_path_factory):
    """The libraries are not pinned here, since a new Python needs their new releases."""
    home = tmp_path_factory.mktemp("newest") / "python"
    channel = ["--override-channels", "--channel", "conda-forge"]
    outside.call(
        ["micromamba", "create", "--yes", "--prefix", home, *channel, NEWEST_PYTHON, "pip"]
    )
    outside.call([home / "bin/python", "-m", "pip", "install", repository])
    outside.use(home / "bin")
    outside.lifelong("run", ROOT / "examples/quick.yaml")
    python = json.loads(outside.dataset("quick/regret/easy.nc").versions)["python"]
    assert python.startswith(NEWEST_PYTHON.removeprefix("python="))
    easy = outside.table("quick/summary.csv").query("scenario == 'easy'").set_index("algorithm")
    assert easy.meta_regret["ftl"] < easy.meta_regret["ewa_ll"]
    shutil.rmtree(home)
