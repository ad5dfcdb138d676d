"""Tables that a user's own rules make, in the same run."""

import pytest

from tests.manual import blocks
from tests.project import ROOT, edited

SNAKEFILE = f"""\
include: "{ROOT}/Snakefile"

rule everything:
    input: rules.all.input

onstart:
    shell("echo start >> calls")

onsuccess:
    shell("echo success >> calls")

rule clean:
    input: "raw/{{name}}.csv"
    output: "made/{{name}}.csv"
    shell: "grep -v '#' {{input}} > {{output}}; echo {{wildcards.name}} >> calls"
"""
TABLES = {
    "losses": "a,b\n0,1\n0,1\n",
    "forecasts": "y,a,b\n1,1,3\n2,2,5\n3,3,4\n",
    "rows": "t,x,y\na,1,2\nb,2,1\na,3,3\nb,1,5\n",
}
LOSSES = {
    "seeds": [0],
    "scenarios": {"given": {"losses": "made/losses.csv", "algorithms": ["ftl"]}},
    "figures": {"dpi": 40, "weights": False},
}
EVERY_KIND = edited(
    LOSSES,
    scenarios__combined={"forecasts": {"path": "made/forecasts.csv", "target": "y"}},
    datasets__own={"kind": "table", "path": "made/rows.csv", "task_column": "t", "target": "y"},
    transfer__own={"dataset": "own", "methods": {"stl": {"ridge": 1}}},
)


@pytest.fixture
def project(project):
    project.snakefile = project.folder / "Snakefile"
    project.snakefile.write_text(SNAKEFILE)
    (project.folder / "raw").mkdir()
    for name, text in TABLES.items():
        (project.folder / f"raw/{name}.csv").write_text(text)
    return project


def calls(project):
    words = (project.folder / "calls").read_text().split()
    (project.folder / "calls").write_text("")
    return words


def losses(project):
    return project.dataset("regret/given.nc").loss.values[0].tolist()


def test_every_kind_of_table_is_made_first_and_followed(project):
    project.run(EVERY_KIND, "--dry-run")
    assert "rule clean" in project.output and not project.results.exists()
    project.run()
    start, *made, end = calls(project)
    assert (start, sorted(made), end) == ("start", sorted(TABLES), "success")
    assert losses(project) == [[0, 1], [0, 1]] and "Report:" in project.output
    assert project.run() == set() and calls(project) == []

    (project.folder / "raw/rows.csv").write_text("# a comment\n" + TABLES["rows"])
    (project.folder / "raw/losses.csv").write_text("a,b\n5,1\n")
    project.run(None, "--dry-run")
    assert "rule clean" in project.output and "checkpoint" in project.output
    assert project.run() == {"losses/given-seed0", "regret/given-ftl-seed0"}
    assert losses(project) == [[5, 1]]


def test_flags_apply_to_the_rule_once_and_leave_nothing_stale(project):
    project.run(LOSSES, "--forceall")
    assert calls(project) == ["start", "losses", "success"]

    (project.folder / "made/losses.csv").unlink()
    assert project.run() == set() and "Removed" not in project.output

    project.snakefile.write_text(SNAKEFILE.replace("grep -v '#'", "tr 1 2 <"))
    project.run(None, "--until", "clean")
    project.run()
    assert losses(project) == [[0, 2], [0, 2]]


def test_a_temporary_table_of_a_run_block_in_a_module(project):
    project.snakefile.write_text(
        f'rule table:\n    output: temp("made/losses.csv")\n'
        f'    run: open(output[0], "w").write({TABLES["losses"]!r})\n\n'
        f'module lifelong:\n    snakefile: "{ROOT}/Snakefile"\n    config: {LOSSES}\n\n'
        "use rule * from lifelong as lifelong_*\n"
    )
    project.run(None, "lifelong_all")
    assert losses(project) == [[0, 1], [0, 1]]
    assert project.run(None, "lifelong_all") == set()


def test_the_example_of_the_docs_runs_and_follows_its_parameter(project):
    (example,) = [text for _, text in blocks("workflow") if "draw_losses" in text]
    project.results = project.folder / "drawn"
    for tasks in (200, 7):
        project.snakefile.write_text(example.replace("tasks=200", f"tasks={tasks}"))
        project.run()
        assert project.dataset("regret/drawn.nc").sizes["task"] == tasks


def test_a_table_made_from_the_results_of_another_module(project):
    first = edited(LOSSES, output="first", scenarios__given__losses="raw/losses.csv")
    modules = "".join(
        f'module {name}:\n    snakefile: "{ROOT}/Snakefile"\n    config: {config}\n\n'
        f"use rule * from {name} as {name}_*\n\n"
        for name, config in {"first": first, "second": LOSSES}.items()
    )
    project.snakefile.write_text(
        f'{modules}rule table:\n    input: "first/summary.csv"\n    output: "made/losses.csv"\n'
        '    shell: "(echo a,b; echo 0,$(wc -l < {input})) > {output}"\n'
    )
    project.run(None, "first_all", "second_all")
    assert losses(project) == [[0, 2]]  # The summary has a header, and a row for FTL.
    assert (project.folder / "first/report.html").exists()


def test_a_table_that_cannot_be_made_first_is_refused(project):
    project.run(edited(LOSSES, scenarios__given__losses="lost.csv"), fails=True)
    assert "Missing input files" in project.output and "lost.csv" in project.output
    project.snakefile.write_text(SNAKEFILE.replace('"raw/{name}.csv"', '"results/regret/gap.nc"'))
    project.run(edited(LOSSES, scenarios__gap={"losses": {"kind": "gap"}}), fails=True)
    assert "Cyclic dependency" in project.output
    assert not list(project.results.rglob("*.nc"))


def test_a_question_about_a_table_stops_the_run_before_any_job(project):
    rows = "".join(f"{n % 3},{n % 7 / 2},{99999 if n == 5 else n % 5}\n" for n in range(30))
    (project.folder / "rows.csv").write_text(f"t,x,y\n{rows}")
    table = {"kind": "table", "path": "rows.csv", "task_column": "t", "target": "y"}
    project.write({"datasets": {"own": table}, "transfer": {"own": {"dataset": "own"}}})
    *banner, line = project.lifelong("run", fails=True).splitlines()
    assert all(each.startswith("host:") for each in banner)  # The oldest Snakemake prints that.
    assert "row 7 (99999" in line and "`keep_wild_targets`" in line
    assert not project.results.exists()
