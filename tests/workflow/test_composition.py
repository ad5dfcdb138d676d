"""A user's own Snakefile, built on ours."""

import pytest

from tests.project import ROOT, SMALL, edited

COPY = """
rule mine:
    input: "{output}/summary.csv"
    output: "mine.csv"
    default_target: True
    shell: "cp {{input}} {{output}}"
"""
INCLUDE = f'rule all:\n    input: "mine.csv"\n\ninclude: "{ROOT}/Snakefile"\n'
MODULE = f"""
configfile: "other.yaml"

module lifelong:
    snakefile: "{ROOT}/Snakefile"
    config: config["lifelong"]

use rule * from lifelong as lifelong_*
"""


def test_a_rule_after_an_include_follows_config_edits(finished):
    finished.snakefile = finished.folder / "Snakefile"
    finished.snakefile.write_text(INCLUDE + COPY.format(output="results"))
    assert finished.run() == set()
    finished.run(edited(SMALL, algorithms__ftl=None))
    assert list(finished.table("../mine.csv").algorithm) == ["ftl_dp"]
    assert finished.table("../mine.csv").equals(finished.table("summary.csv"))
    assert "rule mine" in finished.output


def test_a_module_runs_its_own_config_and_follows_its_edits(finished):
    finished.snakefile = finished.folder / "Snakefile"
    finished.snakefile.write_text(MODULE + COPY.format(output="elsewhere"))
    finished.results = finished.results.rename(finished.folder / "elsewhere")
    for name in ("ftl", "ftl_dp"):
        config = edited(SMALL, output="elsewhere", algorithms=[name])
        finished.write({"lifelong": config}, "other.yaml")
        assert finished.run() == set()
        assert list(finished.table("../mine.csv").algorithm) == [name]
    assert not (finished.folder / "results").exists()


def test_a_rule_cannot_read_what_only_an_earlier_config_made(finished):
    finished.snakefile = finished.folder / "Snakefile"
    mine = COPY.format(output="results").replace("summary.csv", "tables/easy.md")
    finished.snakefile.write_text(INCLUDE + mine)
    finished.run(edited(SMALL, scenarios={"renamed": SMALL["scenarios"]["easy"]}), fails=True)
    assert "results/tables/easy.md is left from an earlier config" in finished.output
    assert not (finished.folder / "mine.csv").exists()


def test_a_module_with_a_prefix_is_refused(project):
    project.snakefile = project.folder / "Snakefile"
    project.snakefile.write_text(MODULE.replace("    config:", '    prefix: "a"\n    config:'))
    project.write({"lifelong": SMALL}, "other.yaml")
    project.run(fails=True)
    assert "Set `output` in its config instead" in project.output


def test_a_dry_run_and_a_report_know_that_a_figure_is_stale(finished):
    finished.run(edited(SMALL, algorithms__ftl=None), "-n", "--", "results/figures/easy.png")
    assert "results/figures/easy.png" in finished.output
    assert "Nothing to be done" not in finished.output
    finished.run(None, "--report", "snakemake.html", fails=True)
    assert "the config has outdated" in finished.output
    assert not (finished.folder / "snakemake.html").exists()


def test_forcing_a_rule_runs_it_and_what_follows(finished):
    before = (finished.results / "summary.csv").stat().st_mtime_ns
    assert {name.split("/")[0] for name in finished.run(None, "--forcerun", "regret")} == {"regret"}
    assert (finished.results / "summary.csv").stat().st_mtime_ns > before


def test_snakemakes_linter_finds_nothing(project):
    project.run(None, "--lint")
    assert "Congratulations" in project.output


@pytest.mark.parametrize("folder", ["default", "profiles/default"])
def test_the_command_keeps_its_settings_beside_another_default(project, folder):
    (project.folder / folder).mkdir(parents=True)
    (project.folder / folder / "config.yaml").write_text("printshellcmds: true\ncores: 1\n")
    project.write(SMALL)
    output = project.lifelong("run", "--dry-run")
    assert "Snakemake version" not in output  # Our profile hides this banner.
    assert ("lifelong.pipeline.worker" in output) == (folder == "profiles/default")
