"""The docs' examples run, and the reference pages name all that exists."""

import ast
import importlib
import inspect
import re
import sys

import pytest

import lifelong.pipeline.plan  # noqa: F401  It imports every section of the config.
from lifelong import checks
from lifelong.config import kinds, sections
from tests.manual import blocks, copy_example_tables, follow, follow_the_tutorial, page
from tests.project import ROOT


def test_the_tutorial_gives_the_answer_that_it_shows(project):
    follow_the_tutorial(project)


def test_the_users_own_workflows_run(finished):
    finished.snakefile = finished.folder / "Snakefile"
    for _, text in blocks("workflow"):
        finished.snakefile.write_text(text)
        finished.run(None, *(["--dry-run"] if "module" in text else []))
    assert set(finished.table("../easy.csv").scenario) == {"easy"}
    assert "rule draw_losses" in finished.output and "wait_for_tables" in finished.output


def test_the_example_plug_ins_run_and_pass_their_checks(project, monkeypatch):
    project.lifelong("run", ROOT / "examples/plug_ins.yaml", "--config", "seeds=[0]")
    assert {"forgetful", "greedy"} < set(project.table("plug_ins/summary.csv").algorithm)
    study = project.table("plug_ins/transfer/agents.csv").set_index("method")
    assert study.jumpstart[["toward", "gossip"]].min() > 0 < study.numbers_sent["gossip"]

    monkeypatch.syspath_prepend(ROOT / "examples")
    own = vars(importlib.import_module("plug_ins"))
    for check, names in {
        checks.check_meta_algorithm: ["Forgetful", "Greedy"],
        checks.check_learner: ["Sign"],
        checks.check_representation: ["Recent", "squares"],
        checks.check_transfer_method: ["TowardTheMean"],
    }.items():
        for name in names:
            check(own[name])


@pytest.mark.parametrize(
    "name",
    [
        "config",
        "feedback",
        "figures",
        "forecasts",
        "models",
        "online-methods",
        "python",
        "studies",
    ],
)
def test_the_reference_examples_run(project, name):
    copy_example_tables(project)
    warnings = re.findall(r".*Warning.*", follow(project, name))
    assert all("tasks that the model has not seen" in warning for warning in warnings)


def test_every_key_and_kind_is_in_the_reference():
    modules = [module for name, module in sys.modules.items() if name.startswith("lifelong.config")]
    names = set()
    for value in (value for module in modules for value in vars(module).values()):
        if isinstance(value, kinds.Role):
            names |= set(value.kinds)
            names |= {p.name for c in value.kinds.values() for p in kinds.configurable(c, value)}
        elif isinstance(value, type) and issubclass(value, sections.Section):
            names |= set(value.model_fields)
    names.remove("yielded")  # It holds the options of a user's stream, and no config names it.
    pages = "".join(page(path.stem) for path in ROOT.glob("docs/*.md"))
    assert not names - set(re.findall(r"`(\w+)", pages))


@pytest.mark.parametrize("package", ["meta", "within", "collective", "model"])
def test_the_reference_has_the_signature_of_every_public_name(package):
    section = page("python").partition(f"`lifelong.{package}`.")[2].partition("\n## ")[0]
    shown = dict(re.findall(r"^(\w+)\((.*?)\)(?= |$)", section.split("```")[1], re.M | re.S))
    exported = vars(importlib.import_module(f"lifelong.{package}"))
    names = {name for name, value in exported.items() if callable(value)}
    assert names == shown.keys() | set(re.findall(r"is a `(\w+)`", section))
    for name, arguments in shown.items():
        parameters = inspect.signature(exported[name]).parameters
        for key, default in re.findall(r"(\w+)=([^,]+)", arguments):
            assert parameters[key].default == ast.literal_eval(default), (name, key)


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text()):
            linked = path.parent / target if target else path
            assert linked.exists(), (path, target)
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
            assert not anchor or anchor in anchors, (path, target, anchor)
