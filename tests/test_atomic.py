"""Replacing a file does no more than writing to it would."""

import os
import stat

import pytest

from lifelong import LifelongError, netcdf
from lifelong.atomic import atomic, write_text
from lifelong.cli import main


def write_netcdf(path, text):
    netcdf.write(path, {}, {"text": text})


writers = pytest.mark.parametrize("write", [write_text, write_netcdf])


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_text("old")
    return tmp_path / "old"


@writers
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_file_keeps_its_mode(old, write, mode):
    old.chmod(mode)
    write(old, "new")
    assert stat.S_IMODE(old.stat().st_mode) == mode and old.read_bytes() != b"old"


def test_a_private_file_is_private_while_it_is_written(old):
    old.chmod(0o600)
    with atomic(old) as partial:
        assert stat.S_IMODE(partial.stat().st_mode) == 0o600


@writers
def test_a_link_is_written_through(old, write):
    (link := old.with_name("link")).symlink_to(old.name)
    write(link, "new")
    assert link.is_symlink() and old.read_bytes() != b"old"


@writers
def test_what_could_not_be_opened_for_writing_is_refused(old, write):
    os.mkfifo(pipe := old.with_name("pipe"))
    with pytest.raises(LifelongError, match="a pipe"):
        write(pipe, "new")
    with pytest.raises(LifelongError, match="does not exist"):
        write(old.parent / "absent/../old", "new")
    old.chmod(0o444)
    with pytest.raises(LifelongError, match="read-only"):
        write(old, "new")
    assert pipe.is_fifo() and old.read_text() == "old"
    assert set(old.parent.iterdir()) == {old, pipe}


def test_a_command_advises_its_own_flag(old):
    with pytest.raises(SystemExit, match=r"Cannot write .* --to") as raised:
        main(["init", "--to", str(old / "config.yaml")])
    assert "prune" not in str(raised.value)
