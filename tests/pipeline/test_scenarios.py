"""What the keys of a scenario plan, and what is refused before any job."""

import pytest

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from tests.project import edited

GAP = {"losses": {"kind": "gap", "tasks": 30, "representations": 3}, "loss_bound": 1}
BANDIT = GAP | {"feedback": "bandit"}
LOAD = {"forecasts": "electric_load"}


@pytest.fixture
def plan(project):
    def planned(config):
        project.write({"seeds": [0, 1], **config})
        return make_plan(project.folder / "config.yaml")

    return planned


def players(plan):
    return {job.subject: list(job.inputs["regrets"]) for job in plan.of_rule("scenario")}


def test_the_default_algorithms_suit_the_scenario(plan):
    assert players(plan({"scenarios": {"full": GAP, "costly": BANDIT, "load": LOAD}})) == {
        "full": ["ewa_ll", "ftl", "ftl_dp", "adahedge", "flipflop"],
        "costly": ["exp3", "tsallis_inf"],
        "load": ["ewa_ll", "adahedge", "shared", "boa", "fixed_share", "ml_poly"],
    }


def test_one_list_serves_full_and_bandit_scenarios(plan):
    planned = plan({"scenarios": {"full": GAP, "costly": BANDIT}, "algorithms": ["ftl", "exp3"]})
    assert players(planned) == {"full": ["ftl", "exp3"], "costly": ["exp3"]}
    (note,) = planned.of_rule("scenario")[0].arguments["notes"]
    assert note.endswith("does not show every loss: ftl.")
    shown = {
        job.label: (job.arguments["centre_losses"], job.arguments["loss_bound"])
        for job in planned.of_rule("regret")
    }
    assert shown["full-ftl-seed0"] == (True, 1)
    assert shown["costly-exp3-seed0"] == (False, 1)
    assert shown["full-exp3-seed0"] == (False, None)  # That bound is on the centred losses.


def test_a_scenario_lists_its_own_algorithms(plan):
    scenarios = {"a": GAP | {"algorithms": ["ftl_dp", "boa", {"slow": {"kind": "exp3"}}]}}
    planned = plan({"scenarios": scenarios, "algorithms": {"ftl_dp": {"dropout": 0.1}, "ftl": {}}})
    entries = dict(planned.of_rule("scenario")[0].settings["algorithms"])
    assert list(entries) == ["ftl_dp", "boa", "slow"] and entries["ftl_dp"]["dropout"] == 0.1


def test_changing_draws_recomputes_only_what_may_be_randomised(plan, project):
    (project.folder / "own.py").write_text("from lifelong.meta import FTL\nclass Own(FTL): pass")
    algorithms = {"ewa_ll": {}, "ftl_dp": {}, "own": "own.py:Own"}
    config = {"seeds": [0], "scenarios": {"gap": GAP, "load": LOAD}, "algorithms": algorithms}
    before, after = plan(config), plan(config | {"draws": 7})
    cached = after.of_rule("losses", "regret")
    assert {job.label for job in cached if job.hash not in before.jobs} == {
        f"{scenario}-{name}-seed0" for scenario in ("gap", "load") for name in ("ftl_dp", "own")
    }


def test_forecasts_are_combined_once_for_each_algorithm(plan):
    planned = plan({"scenarios": {"load": LOAD}, "algorithms": ["boa", "ftl_dp"]})
    assert (len(planned.of_rule("losses")), len(planned.of_rule("regret"))) == (1, 2)


@pytest.mark.parametrize(
    ("scenario", "setting"),
    [
        (BANDIT, "algorithms.exp3.learning_rate"),
        (BANDIT, "scenarios.swept.delay"),
        (LOAD, "algorithms.fixed_share.switches"),
    ],
)
def test_default_algorithms_can_be_swept(plan, scenario, setting):
    sweep = {"scenario": "swept", "over": {setting: [2, 3]}}
    planned = plan({"scenarios": {"swept": scenario, "other": GAP}, "sweeps": {"s": sweep}})
    first, second = (point["runs"] for point in planned.of_rule("sweep")[0].inputs["points"])
    assert list(first) == players(planned)["swept"] and first != second
    assert all(len(files) == 2 for files in first.values())


@pytest.mark.parametrize(
    ("scenario", "top", "message"),
    [
        (BANDIT, {"algorithms": ["ewa_ll", "exp3"]}, r"scenarios\.a: .* rules out ewa_ll, which"),
        (BANDIT, {"algorithms": ["ftl", "boa"]}, "rules out ftl, boa"),
        (BANDIT | {"algorithms": ["ftl", "exp3"]}, {"scenarios__b": GAP}, "rules out ftl,"),
        (GAP | {"algorithms": ["mien"]}, {"algorithms__mine": "ftl"}, "did you mean 'mine'"),
        (BANDIT | {"centre_losses": True}, {}, "would reveal each task's least loss"),
        (GAP | {"feedback": "partial"}, {}, "feedback: Input should be 'full' or 'bandit'"),
        (GAP | {"delay": -1}, {}, r"a\.delay"),
        (GAP | {"gradient": False}, {}, "`gradient` has no use"),
        (GAP, {"draws": 0}, "draws"),
        ({"losses": {"kind": "gap", "tasks": 10**6}}, {"draws": 10**6}, "FTLDP can play"),
        (LOAD | {"feedback": "bandit"}, {}, "an observation shows every expert's loss"),
        (LOAD | {"loss_bound": 1}, {}, "`loss_bound` has no use with `forecasts`"),
        (LOAD | {"loss": "squared"}, {}, r"a\.loss: .*did you mean 'square'"),
        (LOAD | {"loss": {"pinball": 0.9}}, {}, r"or \{pinball: \{quantile: 0\.9\}\}"),
        (LOAD | {"loss": {"pinball": {"quantile": 90}}}, {}, r"loss\.pinball\.quantile"),
        (LOAD | GAP, {}, "give either"),
        ({"forecasts": "electric"}, {}, "did you mean 'electric_load'"),
        ({"dataset": "linear", "loss": "pinball"}, {"datasets__linear": {}}, "unknown loss"),
    ],
)
def test_a_mistake_is_named_before_any_job(plan, scenario, top, message):
    with pytest.raises(LifelongError, match=message):
        plan(edited({"scenarios": {"a": scenario}}, **top))
