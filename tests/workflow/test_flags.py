"""Snakemake's flags that choose a part of the jobs, or change what runs."""

import os
import time

import pytest

from lifelong.commands.run import AS_THE_PROFILE, PROFILE
from lifelong.config.reading import from_file
from tests.project import ROOT, SMALL, Project, edited

CHANGED = edited(SMALL, algorithms__ftl_dp__dropout=0.1)


def published(project):
    files = (path.relative_to(project.results) for path in project.results.rglob("*.*"))
    return {
        f"results/{path}": (project.results / path).read_bytes()
        for path in files
        if path.parts[0] not in ("cache", "logs")
    }


@pytest.mark.parametrize(
    "flags",
    [
        ["--until", "regret"],
        ["--omit-from", "scenario"],
        ["--", "results/regret/easy.nc"],
        ["--batch", "all=1/3"],
    ],
    ids=" ".join,
)
def test_a_part_of_a_run_leaves_no_stale_file_and_names_each_that_it_removed(finished, flags):
    before = published(finished)
    finished.run(CHANGED, *flags)
    output, after = finished.output, published(finished)
    assert (gone := before.keys() - after.keys())
    assert all(path in output.partition("Removed, as out of date")[2] for path in gone)
    finished.run()
    assert after.items() <= published(finished).items()
    assert "Removed" not in finished.output


def test_a_part_of_a_run_loses_nothing_that_is_current(finished):
    before = published(finished)
    finished.run(edited(SMALL, figures__dpi=50), "--forcerun", "losses", "--until", "losses")
    for path in ("results/regret/easy.nc", "results/summary.csv", "results/tables/easy.tex"):
        assert published(finished)[path] == before[path]


def test_a_file_that_is_left_as_it_was_is_named(finished):
    (finished.results / "summary.csv").write_text("with my notes")
    finished.run(CHANGED, "--until", "regret")
    assert "perhaps out of date: results/summary.csv." in finished.output
    assert (finished.results / "summary.csv").read_text() == "with my notes"


def test_no_job_reads_an_altered_file_whose_rule_is_not_allowed(finished):
    with (finished.results / "regret/easy.nc").open("ab") as file:
        file.write(b"altered")
    (finished.results / "summary.csv").unlink()
    finished.run(None, "--allowed-rules", "summary", "--", "results/summary.csv", fails=True)
    assert "regret/easy.nc is not current, and its rule is left out" in finished.output


def test_a_forced_job_reads_no_altered_file(finished, undisturbed):
    (path,) = finished.results.glob("cache/losses/easy-seed0*")
    content = bytearray(path.read_bytes())
    content[content.index(finished.dataset(path).loss.values.tobytes()) + 7] ^= 128
    path.write_bytes(content)
    finished.run(None, "--forcerun", "regret", fails=True)
    assert f"{path.name} was truncated or altered" in finished.output
    finished.run()
    finished.assert_same_results(undisturbed)


def test_an_empty_config_is_refused_and_touch_makes_no_stale_file_current(finished):
    before = published(finished)
    finished.write({"seeds": [0]}, "seeds.yaml")
    finished.run(None, "--configfile", "seeds.yaml", fails=True)
    assert "there is nothing to run" in finished.output
    finished.run(CHANGED, "--touch")
    finished.run(None, "--dry-run")
    assert "Missing output files: results/cache/regret/easy-ftl_dp" in finished.output
    assert "a run would first remove them: results/figures/easy" in finished.output
    assert published(finished) == before


def test_a_stale_file_that_is_dated_ahead_is_made_again(finished):
    for path in finished.results.rglob("*"):
        os.utime(path, (0, time.time() + 3600 * (path.name == "easy.png")))
    before = (finished.results / "figures/easy.png").read_bytes()
    finished.run(edited(SMALL, figures__dpi=50), "--", "results/figures/easy.png")
    assert (finished.results / "figures/easy.png").read_bytes() != before


def test_a_forced_run_in_another_directory_ends_with_its_answer_and_report(finished):
    outside = Project(finished.folder.parent / "outside")
    finished.write(CHANGED)
    flags = ["--forcerun", "summary", "--report", "all.html", "--report-after-run"]
    outside.run(None, "--directory", finished.folder, *flags)
    assert "Scenario: easy" in outside.output and "Removed" not in outside.output
    assert (finished.folder / "all.html").exists()


def test_the_command_gives_as_flags_what_the_profile_holds():
    flags = {word[2:] for word in AS_THE_PROFILE.split() if word.startswith("--")}
    assert flags == from_file(ROOT / PROFILE).keys.keys()


def test_all_that_is_deleted_on_request_is_made_again(finished, undisturbed):
    finished.run(None, "--delete-all-output")
    assert not (finished.results / "summary.csv").exists()
    finished.run()
    finished.assert_same_results(undisturbed)
