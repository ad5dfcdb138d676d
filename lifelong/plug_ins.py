"""Importing a user's own code."""

import hashlib
import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

IMPORTED_PACKAGES: set[str] = set()
"""Those that plug-ins were named in. Though installed, they count as the user's own code."""


@cache
def import_plug_in(source: str, folder: str) -> ModuleType:
    """`source` is a file's path or a module's name. Its imports are also sought in `folder`."""
    if folder not in sys.path:
        sys.path.append(folder)
    # Cached bytecode is trusted by size and whole seconds, so it can outlive a quick edit.
    sys.dont_write_bytecode = True
    if not source.endswith(".py"):
        IMPORTED_PACKAGES.add(source.partition(".")[0])
        return importlib.import_module(source)
    name = f"{Path(source).stem}_{hashlib.sha256(source.encode()).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(name, source)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(Path(source).read_bytes(), source, "exec"), vars(module))
    return module
