import pytest

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from tests.project import ROOT, SMALL, edited

STUDY = {"dataset": "sphere", "agents": 3}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sedes": [1]}, "unknown key 'sedes'; did you mean 'seeds'"),
        ({"seeds": [1, 1]}, "seeds: a seed is listed twice"),
        ({"seeds": [-1]}, "seeds.0"),
        ({"output": "a{b}"}, "output: Snakemake would misread"),
        ({"datasets__sphere__tasks": 0}, "datasets.sphere.tasks: must be at least 1"),
        ({"datasets__sphere__tasks": True}, "datasets.sphere.tasks: expected a number"),
        ({"datasets__sphere__noise": float("nan")}, "datasets.sphere.noise"),
        ({"datasets__sphere__rank": 9}, "datasets.sphere.rank: must be at most `dimension`"),
        ({"datasets__sphere__kind": "lineal"}, "datasets.sphere.kind: .*did you mean 'linear'"),
        ({"datasets__t": {"kind": "table", "path": "no.csv"}}, "datasets.t.target"),
        ({"scenarios__easy__dataset": "cube"}, "scenarios.easy.dataset: unknown dataset 'cube'"),
        ({"scenarios__easy__learner__lipschitz": 4}, "scenarios.easy.learner.step: give either"),
        ({"scenarios__easy__losses": "l.csv"}, "scenarios.easy: give either"),
        (
            {"scenarios": {"given": {"losses": "no.csv"}}},
            "scenarios.given.losses.path: there is no",
        ),
        ({"scenarios": {"a b": {"dataset": "sphere"}}}, "scenarios.a b: a name is letters"),
        ({"algorithms__ftl_dp__dropout": 1.5}, "algorithms.ftl_dp.dropout: must be at least 0 and"),
        ({"algorithms__ftl_dp__loss_bound": 1}, "algorithms.ftl_dp.loss_bound: comes from the"),
        ({"algorithms__mine": {"kind": "no.py:A"}}, "algorithms.mine.kind: there is no file"),
        ({"algorithms__mine": {"kind": "pathlib:Path"}}, "has no method weights"),
        ({"transfer__s": STUDY | {"agents": 13}}, "transfer.s.agents: is 13, but there are 12"),
        ({"transfer__s": STUDY | {"baselines": ["nope"]}}, "transfer.s.baselines: unknown"),
        ({"transfer__s": STUDY | {"methods": {"colla": {"graph": "ring"}}}}, "colla.graph.*'line'"),
        (
            {"transfer__s": STUDY | {"methods": {"colla": {"graph": [[0, 2]]}}}},
            r"colla.graph: is disconnected.*\{0, 2\}, \{1\}",
        ),
        (
            {"sweeps__w": {"scenario": "easy", "over": {"algorithms.ftl_dp.dropout": [0.1, 2]}}},
            r"sweeps.w.over, at \[2\]: algorithms.ftl_dp.dropout",
        ),
        (
            {"sweeps__w": {"scenario": "easy", "over": {"algorithms.no.a": [1]}}},
            "unknown entry 'no'",
        ),
    ],
)
def test_a_bad_value_is_refused_by_its_key(project, change, message):
    project.write(edited(SMALL, **change))
    with pytest.raises(LifelongError, match=message):
        make_plan(project.folder / "config.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seeds: [0]\nseeds: [1]\n", 'line 2: found duplicate key "seeds"'),
        ("seeds:\n\t- 1\n", "line 2"),
        ("- 1\n", "must hold keys"),
    ],
)
def test_bad_yaml_is_refused_by_its_line(project, text, message):
    project.write(text)
    with pytest.raises(LifelongError, match=message):
        make_plan(project.folder / "config.yaml")


def test_a_run_never_writes_over_its_input(project):
    (project.folder / "summary.csv").write_text("a,b\n0,1\n")
    project.write({"output": str(project.folder), "scenarios": {"s": {"losses": "summary.csv"}}})
    with pytest.raises(LifelongError, match="over its own input"):
        make_plan(project.folder / "config.yaml")


def test_resources_grow_with_the_problem(project):
    def losses_job(tasks):
        project.write(edited(SMALL, datasets__sphere={"kind": "linear", "tasks": tasks}))
        return make_plan(project.folder / "config.yaml").of_rule("losses")[0]

    small, large = losses_job(10), losses_job(100_000)
    assert small.needs.threads < large.needs.threads
    assert small.needs.minutes < large.needs.minutes
    assert small.needs.mem_mb < large.needs.mem_mb < 2000


# The example with a pretrained encoder is run by `make test-encoder`.
EXAMPLES = [path for path in sorted(ROOT.glob("examples/*.yaml")) if path.stem != "intents"]


@pytest.mark.parametrize("config", [ROOT / "config.yaml", *EXAMPLES], ids=lambda path: path.stem)
def test_every_shipped_config_passes_a_dry_run(project, config):
    project.call(project.command("--dry-run", "--configfile", config))
    assert "localrule report" in project.output or "rule report" in project.output
    assert not project.results.exists()
