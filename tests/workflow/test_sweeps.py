"""A sweep can follow any final quantity."""

import numpy as np
import pytest

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from tests.project import edited

CONFIG = {
    "seeds": [0, 1],
    "datasets": {"d": {"kind": "planted", "tasks": 6, "samples": 12, "dimension": 3, "atoms": 2}},
    "scenarios": {"s": {"losses": {"kind": "switching", "tasks": 30}, "switches": 1}},
    "algorithms": ["ftl"],
    "transfer": {"t": {"dataset": "d", "methods": {"pooled": {"ridge": 1}}}},
    "figures": {"dpi": 40, "weights": False},
}
OF_SCENARIO = {"scenario": "s", "over": {"scenarios.s.switches": [1, 3]}}
OF_STUDY = {"study": "t", "over": {"transfer.t.methods.pooled.ridge": [1, 1000]}}


def test_a_point_has_the_value_that_its_scenario_or_study_ends_with(project):
    of_study = ["final_score", "backward_transfer", "cpu_seconds"]
    sweeps = {name: OF_STUDY | {"quantity": name} for name in of_study}
    sweeps["switching"] = OF_SCENARIO | {"quantity": "switching_regret"}
    project.run(edited(CONFIG, sweeps=sweeps))
    for name in of_study:
        swept = project.dataset(f"sweeps/{name}.nc")[name].sel(setting_1=1)
        np.testing.assert_array_equal(swept, project.dataset("transfer/t.nc")[name])
    one, three = project.dataset("sweeps/switching.nc").switching_regret
    np.testing.assert_array_equal(one, project.dataset("regret/s.nc").switching_regret[..., -1])
    assert (three > one).all()  # The best sequence gains from more switches.
    summary = " ".join(project.output.split())
    assert "the least final RMSE" in summary and "the greatest backward transfer" in summary

    project.run(edited(CONFIG, sweeps__auc=OF_STUDY | {"quantity": "final_auc"}), fails=True)
    assert "has no value of `final_auc`" in project.output


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        (OF_STUDY | {"quantity": "final_scor"}, "did you mean 'final_score'"),
        (OF_STUDY | {"quantity": "regret"}, "unknown quantity 'regret'"),
        (OF_SCENARIO | {"quantity": "regret"}, "learns from a `dataset`"),
        (
            OF_SCENARIO
            | {"quantity": "switching_regret", "over": {"scenarios.s.switches": [1, None]}},
            "needs `switches`",
        ),
    ],
)
def test_a_quantity_that_there_will_not_be_is_refused_before_any_job(project, sweep, message):
    project.write(edited(CONFIG, sweeps__w=sweep))
    with pytest.raises(LifelongError, match=message):
        make_plan(project.folder / "config.yaml")
