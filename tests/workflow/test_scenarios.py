"""Draws, partial feedback, absent experts and forecasts, in one real run."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_pinball_loss

from lifelong import meta
from tests.project import Project

PLUG_INS = """
import numpy as np
from lifelong.meta import AdaHedge

class Dice:
    def __init__(self, n_representations, n_tasks, rng):
        self.size, self.rng = n_representations, rng
    def weights(self):
        return self.rng.dirichlet(np.ones(self.size))
    def update(self, losses):
        pass

class Heir(AdaHedge):
    pass

class Fickle:
    "Moves on after a loss, so that its choices show what it was told."
    def __init__(self, n_representations, n_tasks, rng):
        self.next = np.eye(n_representations)[0]
    def weights(self):
        return self.next
    def update_chosen(self, choice, loss, probability):
        self.next = np.roll(self.next, int(loss))
"""
CONFIG = """
seeds: [0, 1]
draws: 9
figures: {dpi: 40, formats: [png], weights: false}
algorithms: [adahedge, exp3, {dice: "own.py:Dice", heir: "own.py:Heir", fickle: "own.py:Fickle"}]
scenarios:
  full:
    losses: &gap {kind: gap, tasks: 40, representations: 4}
    algorithms: [adahedge, dice, heir]
  costly: {losses: *gap, feedback: bandit, delay: 2, loss_bound: 1}
  holes: {losses: {path: losses.csv, allow_absent: true}, algorithms: [adahedge]}
  load:
    forecasts: {path: load.csv, target: =sold, time_column: week}
    loss: {pinball: {quantile: 0.7}}
    delay: 1
    algorithms: [ml_poly, heir, exp3]
sweeps:
  late: {scenario: load, over: {scenarios.load.delay: [0, 1]}}
"""
RNG = np.random.default_rng(0)
SOLD = RNG.normal(100, 10, 40)
LOAD = pd.DataFrame(SOLD[:, None] + RNG.normal([-3, 4, 0], [1, 1, 9], (40, 3))).round(2)
LOAD.columns = ["low", "ml_poly", "@late"]
LOAD.loc[:9, "@late"] = np.nan
SOLD[[20, 38, 39]] = np.nan
WEEKS = pd.date_range("2024-01-01", periods=40, freq="W").strftime("%Y-%m-%d")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("scenarios"))
    table = LOAD.assign(**{"week": WEEKS, "=sold": SOLD}).sample(frac=1, random_state=0)
    table.to_csv(project.folder / "load.csv", index=False)
    (project.folder / "losses.csv").write_text("a,b,c\n,5,7\n0,4,4\n,9,1\n")
    (project.folder / "own.py").write_text(PLUG_INS)
    project.write(CONFIG)
    project.lifelong("run")
    return project


def test_draws_are_recorded_and_a_plug_in_that_draws_in_weights_is_named(run):
    full = run.dataset("regret/full.nc").sel(algorithm=["adahedge", "dice", "heir"])
    assert full["draws"].values.tolist() == [[1, 1], [9, 9], [1, 1]]
    assert (full["meta_regret_error"] > 0).equals(full["draws"] > 1)
    assert "Dice draws random numbers in weights()" in run.output


def test_only_the_class_that_states_a_bound_has_one_and_only_for_prompt_complete_losses(run):
    assert list(run.dataset("regret/full.nc")["bounded_algorithm"]) == ["adahedge"]
    assert all("bound" not in run.dataset(f"regret/{name}.nc") for name in ("costly", "holes"))


def test_the_recorded_choice_is_the_one_that_was_played(run):
    costly = run.dataset("regret/costly.nc")
    assert list(costly["algorithm"]) == ["exp3", "fickle"]
    played = costly.sel(algorithm="fickle", seed=1)
    choices = played["choice"].values
    told = played["loss"].values[np.arange(40), choices]
    np.testing.assert_array_equal(choices[3:], np.cumsum(told)[:-3] % 4)
    np.testing.assert_allclose(costly["share_seen"], 38 / 160)
    assert "does not show every loss: adahedge, dice, heir" in run.output


def test_an_absent_expert_of_a_loss_matrix_is_never_chosen(run):
    holes = run.dataset("regret/holes.nc").sel(algorithm="adahedge", seed=0)
    assert holes["weight"][0].values.tolist() == [0, 0.5, 0.5] and holes["weight"][2, 0] == 0
    assert np.isfinite(holes["meta_regret"]).all()


def test_the_forecasts_are_those_of_one_row_at_a_time(run):
    found = run.table("forecasts/load.csv")
    added = [name + end for name in ("exp3", "ml_poly", "heir") for end in ("", "-lo-90", "-hi-90")]
    assert list(found) == ["week", "'=sold", *added]
    assert list(found["week"]) == list(WEEKS) and found.iloc[2:, 2:].notna().all(axis=None)
    combiner, rows = meta.Combiner(meta.MLPoly(3, 40), "pinball", quantile=0.7), LOAD.to_numpy()
    for week, forecast in enumerate(found["ml_poly"]):
        assert forecast == pytest.approx(combiner.predict(rows[week]))
        if week and not np.isnan(SOLD[week - 1]):
            combiner.update(rows[week - 1], SOLD[week - 1])


def test_every_forecast_is_scored_on_its_own_rows(run):
    scores = run.table("forecasts/load.scores.csv").set_index("name")
    forecasts = {
        "ml_poly": run.table("forecasts/load.csv")["ml_poly"],
        "ml_poly (expert)": LOAD["ml_poly"],
        "'@late": LOAD["@late"],
        "uniform": LOAD.mean(axis=1),
        "median": LOAD.median(axis=1),
    }
    for name, values in forecasts.items():
        known = ~np.isnan(SOLD + values)
        loss = mean_pinball_loss(SOLD[known], values[known], alpha=0.7)
        rmse = np.sqrt(((values - SOLD) ** 2).mean())
        found = scores.loc[name, ["loss", "rmse", "rows"]].tolist()
        assert found == pytest.approx([loss, rmse, values[known].count()])
    assert len(scores) == 9 and scores["loss"]["best_convex"] < scores["loss"]["uniform"]


def test_a_sweep_over_forecasts_has_no_interval_since_no_seed_changes_them(run):
    swept = run.table("sweeps/late.csv")
    assert len(swept) == 6 and swept["meta_regret"].notna().all()
    assert swept["meta_regret_low"].isna().all()


def test_the_report_gives_the_next_forecast_and_the_share_seen(run):
    assert f"'s forecast for week {WEEKS[38]} is" in run.output
    assert "Seeing 23.8% of the losses" in run.output
    for picture in ("forecasts/load.png", "figures/feedback/share_seen.png"):
        assert (run.results / picture).is_file()
