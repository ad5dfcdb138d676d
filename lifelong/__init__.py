"""Which way of carrying knowledge across a stream of related tasks works best?

The public modules are `meta`, `within`, `collective`, `model` and `checks`. Importing the package
itself loads none of them, so that jobs start quickly.
"""

from pathlib import Path

from lifelong.errors import LifelongError as LifelongError
from lifelong.moved import keep_old_paths

__version__ = "1.2.0"

_INSTALLED = Path(__file__).with_name("_workflow") / "Snakefile"
SNAKEFILE = _INSTALLED if _INSTALLED.exists() else Path(__file__).parents[1] / "Snakefile"
"""The workflow, for a Snakefile to `include`: inside an installed package, or atop a checkout."""

keep_old_paths()
