import os
import pickle
import shutil
import sys
from fnmatch import fnmatch
from types import SimpleNamespace

import pytest

from lifelong import LifelongError
from lifelong.text import model_files
from lifelong.text.kinds import text_encoder
from lifelong.text.model_files import fingerprint_of
from lifelong.text.pretrained import PretrainedEncoder

FILES = ["config.json", "vocab.txt", "model.safetensors", "1_Pooling/config.json"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Files with a model's names. Nothing here loads them, so the extra `text` is not needed."""
    monkeypatch.setattr(model_files, "find_spec", lambda name: "installed")
    for name in FILES:
        write(tmp_path / "model" / name, "before")
    return tmp_path / "model"


@pytest.mark.parametrize("name", FILES)
def test_an_edit_changes_the_fingerprint_even_if_it_keeps_size_and_date(folder, name):
    before, status = fingerprint_of(folder), (folder / name).stat()
    while (folder / name).stat().st_ctime_ns == status.st_ctime_ns:  # the clock ticks coarsely
        write(folder / name, "after!")
        os.utime(folder / name, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fingerprint_of(folder) != before


def test_a_copy_with_other_files_beside_it_has_the_same_fingerprint(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    for name in ["README.md", ".git/packed.json", "onnx/config.json", "train.py"]:
        write(copy / name, "unused")
    assert fingerprint_of(copy) == fingerprint_of(folder)


def test_a_file_is_read_only_once(folder, monkeypatch):
    expected = fingerprint_of(folder)
    monkeypatch.delattr(model_files, "hashlib")
    assert fingerprint_of(folder) == expected


def test_recorded_settings_and_pickles_refuse_another_model(folder):
    encoder = PretrainedEncoder(model=str(folder))
    settings, pickled = encoder.settings(), pickle.dumps(encoder)
    write(folder / "model.safetensors", "trained further")
    for again in (text_encoder(settings), pickle.loads(pickled)):
        with pytest.raises(LifelongError, match=r"The files of the model .* have changed"):
            again.encode(["a text"])


def test_a_folder_without_weights_is_refused(folder):
    (folder / "model.safetensors").unlink()
    with pytest.raises(LifelongError, match=r"holds no model\.safetensors"):
        PretrainedEncoder(model=str(folder)).settings()


def test_without_the_extra_the_error_says_how_to_install_it(folder, monkeypatch):
    monkeypatch.setattr(model_files, "find_spec", lambda name: None)
    with pytest.raises(LifelongError, match=r"pip install 'lifelong\[text\]'"):
        PretrainedEncoder(model=str(folder)).settings()


@pytest.mark.parametrize("settings", [{"kind": "later"}, {"kind": "hashed_text", "later": 1}])
def test_an_encoder_of_a_later_release_asks_for_an_upgrade(settings):
    with pytest.raises(LifelongError, match="Upgrade lifelong"):
        text_encoder(settings)


SHARDED = ["config.json", "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"]
LAYERED = ["modules.json", "model.safetensors", "2_Dense/pytorch_model.bin"]
MODULES = '[{"path": "", "type": "a.Transformer"}, {"path": "2_Dense", "type": "a.Dense"}]'


@pytest.mark.parametrize("needed", [SHARDED, LAYERED])
@pytest.mark.parametrize("fetched_before", [0, 1, 2, 3])
def test_a_download_is_completed_in_one_format(folder, monkeypatch, needed, fetched_before):
    snapshot, downloads = folder.with_name("snapshot"), []

    def snapshot_download(name, allow_patterns, ignore_patterns=(), local_files_only=False):
        for file in [] if local_files_only else [*needed, "pytorch_model.bin"]:
            is_allowed = any(fnmatch(file, pattern) for pattern in allow_patterns)
            if is_allowed and not any(fnmatch(file, pattern) for pattern in ignore_patterns):
                write(snapshot / file, MODULES)
                downloads.append(file)
        return snapshot

    hub = SimpleNamespace(snapshot_download=snapshot_download)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    for file in needed[:fetched_before]:
        write(snapshot / file, MODULES)
    assert model_files.find_model("someone/model") == snapshot
    assert downloads == (needed if fetched_before < len(needed) else [])
