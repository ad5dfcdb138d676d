"""What is planned for text. The model's files are stand-ins, since planning never loads them."""

import shutil

import pytest
from ruamel.yaml import YAML

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from tests.project import edited

TABLE = {"kind": "table", "path": "t.csv", "task_column": "team", "target": "urgent"}
CONFIG = {
    "seeds": [0, 1],
    "datasets": {"tickets": TABLE | {"text_column": "message"}},
    "scenarios": {"text": {"dataset": "tickets", "representations": {"encoder": {"model": "m"}}}},
}


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.setattr("lifelong.text.model_files.find_spec", lambda name: "installed")
    (tmp_path / "t.csv").write_text("team,urgent,message,subject\n")
    (tmp_path / "m").mkdir()
    (tmp_path / "m/model.safetensors").write_text("weights")

    def plan(**changes):
        YAML().dump(edited(CONFIG, **changes), tmp_path / "config.yaml")
        return make_plan(tmp_path / "config.yaml")

    return plan


def hashes(plan, rule):
    return {job.hash for job in plan.of_rule(rule)}


def test_one_job_encodes_for_every_seed_scenario_learner_and_target(plan, tmp_path):
    shutil.copytree(tmp_path / "m", tmp_path / "copy")
    other = {"target": "subject", "standardize": False, "shuffle": False, "bad_rows": "drop"}
    varied = plan(
        seeds=[5, 6, 7],
        datasets__other=TABLE | other | {"text_column": "Message"},
        scenarios__other={
            "dataset": "other",
            "representations": ["hashed_text", {"encoder": {"model": "copy", "centre": False}}],
            "learner": {"step": 1},
        },
    )
    assert len(hashes(varied, "losses")) == 9 and len(hashes(varied, "encode")) == 1
    assert hashes(varied, "encode") == hashes(plan(), "encode")


@pytest.mark.parametrize("file", ["m/model.safetensors", "m/config.json", "t.csv"])
def test_another_model_or_table_is_encoded_and_learned_again(plan, tmp_path, file):
    before = plan()
    (tmp_path / file).write_text("changed")
    for rule in ("encode", "losses", "regret"):
        assert hashes(plan(), rule).isdisjoint(hashes(before, rule))


def test_another_text_column_is_encoded_again(plan):
    other = plan(datasets__tickets__text_column="subject")
    assert hashes(other, "encode").isdisjoint(hashes(plan(), "encode"))


def test_the_settings_record_every_model(plan, tmp_path):
    (shutil.copytree(tmp_path / "m", tmp_path / "n") / "model.safetensors").write_text("others")
    both = plan(scenarios__text__representations=[{"encoder": {"model": m}} for m in "mn"])
    recorded = both.of_rule("scenario")[0].settings["encoder"]
    assert recorded["m"]["fingerprint"] != recorded["n"]["fingerprint"]


def test_without_the_extra_no_job_is_planned(plan, monkeypatch):
    monkeypatch.setattr("lifelong.text.model_files.find_spec", lambda name: None)
    with pytest.raises(LifelongError, match=r"text\.representations\.model: .*lifelong\[text\]"):
        plan()


def test_a_dataset_with_text_gets_hashed_words_by_default(plan):
    default = plan(scenarios__text__representations=None)
    assert default.of_rule("losses")[0].arguments["features"].kind == "hashed_text"
    assert not default.of_rule("encode")


@pytest.mark.parametrize(
    ("dataset", "family", "message"),
    [
        (TABLE, "hashed_text", "hashed_text needs text, .* `text_column`"),
        ({"kind": "linear"}, {"encoder": {"model": "m"}}, "encoder needs text"),
        ({"kind": "intents"}, "drop_one", "drop_one needs numeric features"),
        ({"kind": "intents"}, "random_features", "random_features needs numeric features"),
        ({"kind": "intents"}, "encoder", r"representations\.model: "),
    ],
)
def test_a_representation_that_cannot_work_is_refused(plan, dataset, family, message):
    with pytest.raises(LifelongError, match=message):
        plan(datasets__tickets=dataset, scenarios__text__representations=family)


@pytest.mark.parametrize(
    ("learner", "radius"),
    [("ogd", None), ({"step": 1}, None), ({"radius": 1}, 1), ({"ogd": {"radius": 3}}, 3)],
)
def test_only_a_radius_that_was_given_reaches_the_job(plan, learner, radius):
    job = plan(scenarios__text__learner=learner).of_rule("losses")[0]
    assert job.arguments["learner"].parameters.get("radius") == radius
