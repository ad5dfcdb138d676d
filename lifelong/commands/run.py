"""The `run` command, which starts Snakemake with the packaged Snakefile."""

import runpy
import sys
from pathlib import Path
from typing import Any

from lifelong import SNAKEFILE
from lifelong.config.reading import from_file

PROFILE = Path("profiles/default/config.yaml")
AS_THE_PROFILE = "--logger lifelong --scheduler greedy --quiet host --rerun-incomplete --nolock"
"""Snakemake announces a profile before all else, so the packaged one is given as flags."""
SETS_CORES = ("-c", "-j", "--cores", "--jobs", "--profile", "--executor")


def add_to(commands: Any) -> None:
    """The parser gives only the help. `run` passes the words on to Snakemake as they are."""
    parser = commands.add_parser("run", help="run a config")
    parser.add_argument("config", nargs="?", help="default: ./config.yaml, or the packaged one")
    parser.add_argument("options", nargs="*", help="any of Snakemake's; the default is --cores all")


def run(words: list[str]) -> None:
    options = [*AS_THE_PROFILE.split(), "--workflow-profile", "none", "--snakefile", SNAKEFILE]
    if words and not words[0].startswith("-"):
        config = Path(words.pop(0))
        from_file(config)  # Snakemake's own messages for a bad file are poorer.
        options = ["--configfile", config.absolute(), *options]
    has_cores = any(word.startswith(SETS_CORES) for word in words)
    if PROFILE.exists() and not PROFILE.samefile(SNAKEFILE.parent / PROFILE):
        options += ["--profile", PROFILE.parent]
        has_cores |= not from_file(PROFILE).keys.keys().isdisjoint({"cores", "jobs"})
    if not has_cores:
        options += ["--cores", "all"]
    slurm = "profiles/slurm"
    words = [str(SNAKEFILE.parent / w) if w == slurm and not Path(w).exists() else w for w in words]
    sys.argv = ["snakemake", *map(str, options), *words]
    runpy.run_module("snakemake", run_name="__main__")
