import os
import pickle
import shutil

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
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    for name in FILES:
        write(tmp_path / "model" / name, "before")
    return tmp_path / "model"


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("large", [False, True])
def test_an_edit_changes_the_fingerprint_even_if_it_keeps_size_and_date(
    folder, monkeypatch, name, large
):
    monkeypatch.setattr(model_files, "REMEMBER_ABOVE_BYTES", 0 if large else 100)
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


def test_a_large_file_is_read_only_once(folder, monkeypatch):
    monkeypatch.setattr(model_files, "REMEMBER_ABOVE_BYTES", 0)
    expected = fingerprint_of(folder)
    monkeypatch.delattr(model_files, "_read_and_hash")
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
