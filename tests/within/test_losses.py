import pytest

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from lifelong.within.losses import loss_for


def test_the_default_loss_follows_the_likelihood():
    assert [loss_for(name, None) for name in ("normal", "bernoulli")] == ["square", "logistic"]
    assert loss_for("bernoulli", "absolute") == "absolute"
    with pytest.raises(LifelongError, match="exactly two values"):
        loss_for("normal", "logistic")


@pytest.mark.parametrize(
    "keys",
    [
        {"likelihood": "poisson"},
        {"likelihood": "lognormal"},
        {"likelihood": "poisson", "exposure_column": "weeks"},
    ],
)
def test_a_scenario_refuses_a_likelihood_that_it_cannot_honour(project, keys):
    project.write("t,x,weeks,y\na,1,2,3\na,2,2,4\nb,3,1,7\n", "counts.csv")
    table = {"kind": "table", "path": "counts.csv", "task_column": "t", "target": "y", **keys}
    project.write({"datasets": {"d": table}, "scenarios": {"s": {"dataset": "d"}}})
    with pytest.raises(LifelongError, match=f"scenarios.s: .* likelihood is {keys['likelihood']}"):
        make_plan(project.folder / "config.yaml")
