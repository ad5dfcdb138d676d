"""The `figures` section and labels, as far as planning goes."""

import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from lifelong import LifelongError
from lifelong.pipeline.plan import make_plan
from lifelong.report.outputs import Output, declared
from tests.project import SMALL, edited

DROPOUTS = {"scenario": "easy", "over": {"algorithms.ftl_dp.dropout": [0.1, 0.5]}}


@pytest.fixture
def plan(project):
    def planned(**changes):
        project.write(edited(SMALL, **changes))
        return make_plan(project.folder / "config.yaml")

    return planned


def published(plan, folder):
    paths = (Path(path).relative_to(plan.results) for path in plan.producers)
    return sorted(path.name for path in paths if path.parent == Path(folder))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formats": ["png", "pgn"]}, "figures.formats: unknown format 'pgn'.*pdf, png, svg"),
        ({"formats": []}, "figures.formats"),
        ({"panels": "meta-regret"}, "figures.panels: .* did you mean 'meta_regret'"),
        ({"panels": ["jumpstart"]}, "no figure of this config has the panel 'jumpstart'"),
        ({"width": 85}, "`width` is in inches.*found 85"),
        ({"width": 2, "font_size": 20}, "from 3.89 to"),
        ({"width": -1}, "figures.width"),
        ({"height": 60}, "`height` is in inches.*found 60"),
        ({"legend": "top"}, "figures.legend"),
        ({"limits": {"regrets": {"y": [0, 1]}}}, "figures.limits: .*did you mean 'regret'"),
        ({"limits": {"regret": {"y": [1, 0]}}}, r"must be \[lower, higher\]"),
        ({"colours": {"flt": "red"}}, "figures.colours: .*'flt'"),
        ({"colours": {"ftl": "rde"}}, "figures.colours.ftl: 'rde' is not a colour"),
        ({"font_size": 0}, "figures.font_size"),
        ({"style": "absent.mplstyle"}, "figures.style: .*absent.mplstyle"),
        ({"style": "ggplt"}, "did you mean 'ggplot'"),
    ],
)
def test_a_bad_figure_option_is_named_before_any_job(plan, options, message):
    with pytest.raises(LifelongError, match=message):
        plan(figures=options)


@pytest.mark.parametrize("line", ["font.sise: 9", "font.size: big", "font.size 9"])
def test_a_bad_line_of_a_style_file_is_named(plan, project, line):
    project.write(f"axes.grid: False\n{line}\n", "mine.mplstyle")
    with pytest.raises(LifelongError, match=r"figures.style: .*line 2"):
        plan(figures={"style": "mine.mplstyle"})


def test_a_style_file_is_part_of_the_figures_hash_and_of_no_result(plan, project):
    project.write("font.size: 9\n", "mine.mplstyle")
    jobs = plan(figures__style="mine.mplstyle").jobs.values()
    readers = {job.rule for job in jobs if any(s.path.endswith(".mplstyle") for s in job.sources)}
    assert readers == {"publish_figure"}


def test_formats_are_those_asked_for_and_the_page_still_gets_a_picture(plan):
    planned = plan(figures__formats=["PDF", "svg", "pdf"], figures__losses=False)
    assert published(planned, "figures") == ["easy.pdf", "easy.svg"]
    (report,) = planned.of_rule("report")
    assert [Path(p).suffix for p in report.inputs["pictures"]["figures/easy"]][-1] == ".png"


def test_a_sweep_named_like_its_scenario_gets_tables_of_its_own(plan):
    tables = published(plan(sweeps={"easy": DROPOUTS, "rates": DROPOUTS}), "tables")
    assert tables[1::2] == ["easy.sweep.md", "easy.tex", "rates.tex"]


def test_labels_are_published_names_told_apart_and_change_no_cached_file(plan):
    algorithms = {
        "ewa_ll": {"label": "Tuned"},
        "ftl": {},
        "ftl_dp": {},
        "high_ftl_dp": {"kind": "ftl_dp", "dropout": 0.9},
    }
    labelled = plan(algorithms=algorithms, scenarios__easy__label="An easy case")
    (scenario,) = labelled.of_rule("scenario")
    labels = [entry["label"] for entry in scenario.labels["entries"].values()]
    assert labels == ["Tuned", "FTL", "FTL-DP", "FTL-DP (high)"]
    assert scenario.labels["title"] == "An easy case"
    plain = plan(algorithms=algorithms | {"ewa_ll": {}})
    assert [j.hash for j in plain.of_rule("regret")] == [j.hash for j in labelled.of_rule("regret")]


def test_a_sweep_takes_more_than_100_values_and_at_most_1000(plan):
    def sweep(count):
        rates = [k / 2000 for k in range(count)]
        return {"many": {"scenario": "easy", "over": {"algorithms.ftl_dp.dropout": rates}}}

    assert len(plan(sweeps=sweep(101)).of_rule("sweep")[0].inputs["points"]) == 101
    with pytest.raises(LifelongError, match=r"1,?000"):
        plan(sweeps=sweep(1001))


def test_a_figure_depends_on_its_own_code_and_on_no_other_subjects(plan):
    job = plan().of_rule("publish_figure")[0]
    files = {"/".join(Path(source.path).parts[-2:]) for source in job.sources}
    assert {"scenarios/figures.py", "report/curves.py", "report/canvas.py"} <= files
    assert "studies/figures.py" not in files


def test_every_declared_function_exists_and_planning_imports_no_slow_library():
    for output in declared(Output):
        assert callable(resolve_name(f"lifelong.report.{output.function}"))
    code = (
        "import sys, lifelong.pipeline.plan; from lifelong.report.outputs import *; "
        "declared(Output); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "scipy", "pandas", "netCDF4"} & set(imported)


def test_a_bad_formula_is_named_before_any_job_but_only_if_mathematics_is_on(plan):
    plan(algorithms__ftl__label=r"$\etta$")
    with pytest.raises(LifelongError, match=r"cannot set \$\\etta\$"):
        plan(algorithms__ftl__label=r"$\etta$", figures__math=True)


def test_limits_reach_only_the_figure_that_they_name(plan):
    limits = {"regret": {"y": [0, 1]}, "figures/easy.losses": {"x": [None, 5]}}
    jobs = plan(figures__limits=limits, figures__losses=True).of_rule("publish_figure")
    assert [job.arguments["options"]["limits"] for job in jobs] == [
        {"regret": {"y": [0, 1]}, "": {}},
        {"": {"x": [None, 5]}},
    ]


def test_the_figure_of_losses_follows_its_losses_and_title_but_no_algorithm(plan):
    def drawn(**changes):
        regret, losses = plan(figures__losses=True, **changes).of_rule("publish_figure")
        return regret.hash, losses.hash

    before, after = drawn(), drawn(algorithms__ftl_dp={"dropout": 0.123, "label": "Mine"})
    assert after[0] != before[0]
    assert after[1] == before[1]
    assert drawn(scenarios__easy__label="Another title")[1] != before[1]
    assert drawn(seeds=[7])[1] != before[1]
