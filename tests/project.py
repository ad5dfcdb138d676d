"""A user's folder, driven by real Snakemake."""

import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pandas as pd
import xarray as xr
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[1]

SMALL = {
    "seeds": [0, 1],
    "datasets": {"sphere": {"kind": "linear", "tasks": 12, "samples": 30, "dimension": 3}},
    "scenarios": {"easy": {"dataset": "sphere", "learner": {"step": 0.1, "radius": 1}}},
    "algorithms": {"ftl": {}, "ftl_dp": {"dropout": 0.5}},
    "figures": {"dpi": 40, "weights": False, "losses": False},
}


def edited(config, **changes):
    """A copy with changes such as `algorithms__ftl={}`. None removes a key."""
    config = deepcopy(config)
    for path, value in changes.items():
        *parents, key = path.split("__")
        node = config
        for parent in parents:
            node = node.setdefault(parent, {})
        if value is None:
            del node[key]
        else:
            node[key] = value
    return config


class Project:
    def __init__(self, folder):
        self.folder, self.results = folder, folder / "results"
        self.snakefile = ROOT / "Snakefile"
        self.environment = dict(os.environ)
        self.python = sys.executable
        self._lifelong = [sys.executable, "-c", "from lifelong.cli import main; main()"]
        folder.mkdir(exist_ok=True)

    def use(self, installed):
        """Take Python and the command from the `bin` folder of another environment."""
        self.python, self._lifelong = installed / "python", [installed / "lifelong"]

    def write(self, config, name="config.yaml"):
        if isinstance(config, str):
            (self.folder / name).write_text(config, encoding="utf-8")
        elif config is not None:
            YAML().dump(config, self.folder / name)

    def command(self, *options, cores=2):
        snakemake = [sys.executable, "-m", "snakemake", "--snakefile", self.snakefile]
        return [*snakemake, "--cores", str(cores), *options]

    def call(self, command, fails=False, **options):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=900,
            **options,
        )
        self.output = done.stdout
        assert bool(done.returncode) == fails, self.output
        return self.output

    def lifelong(self, *words, **options):
        return self.call([*self._lifelong, *words], **options)

    def run(self, config=None, *options, cores=2, fails=False):
        """Returns the cached files that were computed, as `stage/label`."""
        self.write(config)
        before = self._cached()
        self.call(self.command(*options, cores=cores), fails)
        written = [path for path, _ in self._cached() - before]
        return {f"{path.parent.name}/{path.stem.rpartition('-')[0]}" for path in written}

    def table(self, name):
        return pd.read_csv(self.results / name)

    def dataset(self, name):
        return xr.load_dataset(self.results / name)

    def assert_same_results(self, other):
        names = {path.relative_to(other.results) for path in other.results.glob("*/*.nc")}
        assert names
        for name in names:
            ours, theirs = (
                project.dataset(name).drop_vars("cpu_seconds", errors="ignore")
                for project in (self, other)
            )
            xr.testing.assert_identical(ours, theirs)
        for name in ("summary.csv", "report.html"):
            assert (self.results / name).read_bytes() == (other.results / name).read_bytes()

    def _cached(self):
        return {(path, path.stat().st_mtime_ns) for path in self.results.glob("cache/*/*.nc")}
