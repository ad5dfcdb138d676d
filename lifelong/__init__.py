"""Which way of carrying knowledge across a stream of related tasks works best?

`compute` gives any result of a config, and `plot` its figure. The public modules are `meta`,
`within`, `collective`, `model` and `checks`. Importing the package itself loads none of these, so
that jobs start quickly.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

from lifelong.errors import LifelongError as LifelongError
from lifelong.moved import keep_old_paths
from lifelong.user_cache import replace_if_read_only

__version__ = "1.3.0"

_INSTALLED = Path(__file__).with_name("_workflow") / "Snakefile"
SNAKEFILE = _INSTALLED if _INSTALLED.exists() else Path(__file__).parents[1] / "Snakefile"
"""The workflow, for a Snakefile to `include`: inside an installed package, or atop a checkout."""

_HOMES = {"compute": "lifelong.pipeline.computing", "plot": "lifelong.pipeline.plotting"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lifelong' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


keep_old_paths()
replace_if_read_only()
