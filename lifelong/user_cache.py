"""The folder in which lifelong, numba, Matplotlib and Snakemake keep what can be made again."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def replace_if_read_only() -> None:
    """Where the home folder is read-only, as in a container, use a temporary folder instead.

    numba and Snakemake both stop if they have nowhere to write their caches.
    """
    folder = user_cache().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        os.environ["XDG_CACHE_HOME"] = temporary = tempfile.mkdtemp(prefix="lifelong-cache-")
        atexit.register(shutil.rmtree, temporary, ignore_errors=True)
