"""Reading a config file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from lifelong.errors import LifelongError

MAX_BYTES = 5_000_000


def default_config(workflow_folder: Path) -> Path:
    """config.yaml in the working folder, or else the one beside the Snakefile."""
    here = Path("config.yaml")
    return here if here.exists() else workflow_folder / here


def read_config(path: Path, overrides: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The file as YAML 1.2, in which 1e-3 is a number and a duplicate key is an error."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LifelongError(f"is over the limit of {MAX_BYTES:,} bytes for a config")
        content = YAML(typ="safe", pure=True).load(path.read_bytes())
    except OSError as error:
        raise LifelongError(f"cannot be read ({error.strerror})") from None
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = b"".join(path.read_bytes().splitlines()[mark.line :][:1]).decode(errors="replace")
        raise LifelongError(f"line {mark.line + 1}: {error.problem}, in {line[:80]!r}") from None
    except YAMLError as error:
        raise LifelongError(f"is not YAML in UTF-8 ({error})") from None
    if not isinstance(content, dict | None):
        raise LifelongError("must hold keys, such as `scenarios:`, at its top level")
    return _merged(_with_text_keys(content or {}), overrides or {})


def _with_text_keys(value: Any) -> Any:
    """A copy in which a name such as 2024 is text, and no two entries share one YAML anchor."""
    if isinstance(value, dict):
        return {str(key): _with_text_keys(item) for key, item in value.items()}
    return [_with_text_keys(item) for item in value] if isinstance(value, list) else value


def _merged(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, Mapping)):
        return override
    return base | {key: _merged(base.get(key), value) for key, value in override.items()}
