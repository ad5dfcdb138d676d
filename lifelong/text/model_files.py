"""Where a pretrained model's files are, and a hash of their contents. Nothing here loads torch."""

import hashlib
import json
import re
from fnmatch import fnmatch
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import xxhash

from lifelong.parameters import ParameterError

# The files that decide a model's vectors. Python files are not among them, and are never fetched.
SETTINGS_FILES = ["*.json", "*.txt", "*.model", "*.codes", "*.jinja"]
WEIGHT_FILES = ["*.safetensors", "*pytorch_model*.bin"]  # in order of preference
UNUSED_FILES = [".*", "onnx/*", "openvino/*", "data_config.json"]


def find_model(model: str) -> Path:
    """The folder `model`, or else the snapshot of the Hugging Face model of that name.

    A model that is already in Hugging Face's cache is used as it is, without the network.
    """
    if find_spec("sentence_transformers") is None:
        raise ParameterError(
            "model",
            "a pretrained encoder needs the optional extra `text`. Install it with "
            "`pip install 'lifelong[text]'`, or in a clone with `pip install -e '.[text]'`. "
            "`hashed_text` needs nothing more.",
        )
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _cached_snapshot(model) or _download(model)
    if not _has_all_weights(folder):
        raise ParameterError(
            "model",
            f"{folder} holds no model.safetensors or pytorch_model.bin, or only a part of the "
            "weights. Name a folder that sentence-transformers or transformers saved, or such a "
            "model on Hugging Face.",
        )
    return folder


def fingerprint_of(folder: Path) -> str:
    """A hash of the names and contents of a model's files, wherever its folder is."""
    files = _files(folder, SETTINGS_FILES + WEIGHT_FILES)
    listing = [
        (name, _file_hash(folder / name, (folder / name).stat().st_ctime_ns)) for name in files
    ]
    return xxhash.xxh3_128_hexdigest(repr(listing).encode())


def weight_bytes(folder: Path) -> int:
    return sum((folder / name).stat().st_size for name in _files(folder, WEIGHT_FILES))


def _files(folder: Path, patterns: list[str]) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(
        name
        for name in names
        if any(fnmatch(name, pattern) for pattern in patterns)
        and not any(fnmatch(name, pattern) for pattern in UNUSED_FILES)
    )


def _has_all_weights(folder: Path) -> bool:
    """Weights may be split into shards, and between the folders of a model's layers."""
    weights = [folder / name for name in _files(folder, WEIGHT_FILES)]
    listing = folder / "modules.json"
    modules = json.loads(listing.read_bytes()) if listing.exists() else []
    layers = {folder / m["path"] for m in modules if m["type"].endswith(("Transformer", "Dense"))}
    shards = [  # They are named as in model-00001-of-00003.safetensors.
        path.with_name(f"{match[1]}-{number:05}-of-{match[2]}{path.suffix}")
        for path in weights
        if (match := re.fullmatch(r"(.*)-\d+-of-(\d+)", path.stem))
        for number in range(1, int(match[2]) + 1)
    ]
    return bool(weights) and layers <= {p.parent for p in weights} and set(shards) <= set(weights)


@cache
def _file_hash(path: Path, changed_at: int) -> str:
    """A file is read once in a process, unless it is written to or replaced."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def _cached_snapshot(name: str) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(name, allow_patterns=WEIGHT_FILES[0], local_files_only=True)
    except (OSError, ValueError):
        return None
    return Path(folder) if _has_all_weights(Path(folder)) else None


def _download(name: str) -> Path:
    """The weights come last, so that a snapshot that has them all is complete."""
    from huggingface_hub import snapshot_download

    try:
        unused = list(UNUSED_FILES)
        for patterns in [SETTINGS_FILES, *([weights] for weights in WEIGHT_FILES)]:
            folder = snapshot_download(name, allow_patterns=patterns, ignore_patterns=unused)
            if _has_all_weights(Path(folder)):
                break
            for found in _files(Path(folder), WEIGHT_FILES[:1]):  # A layer needs only one format.
                unused.append(str(Path(found).with_name("pytorch_model*.bin")))
    except Exception as error:  # the hub's client raises those of its HTTP library too
        cause = str(error).partition("\n")[0]
        raise ParameterError(
            "model",
            f"{name!r} is not a folder, and could not be downloaded from Hugging Face "
            f"({type(error).__name__}: {cause}). Check the name; or, "
            "without a network, copy the model's folder here and give its path.",
        ) from None
    return Path(folder)
