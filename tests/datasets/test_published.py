import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from lifelong import LifelongError
from lifelong.datasets.published import ComputerSurvey, Landmine, LondonSchools, fetch

SHA256 = hashlib.sha256(b"data").hexdigest()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The address of a folder on loopback."""
    monkeypatch.delenv("LIFELONG_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    (tmp_path / "set.mat").write_bytes(b"data")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_downloaded_once(served, tmp_path):
    assert fetch(f"{served}/set.mat", SHA256).read_bytes() == b"data"
    (tmp_path / "set.mat").unlink()
    assert fetch(f"{served}/set.mat", SHA256).read_bytes() == b"data"


@pytest.mark.parametrize(("name", "sha256"), [("absent.mat", SHA256), ("set.mat", "0" * 64)])
def test_a_failed_download_says_what_to_put_where(served, name, sha256):
    with pytest.raises(LifelongError, match=f"Download {served}/{name} and save it as .*cache"):
        fetch(f"{served}/{name}", sha256)


def test_a_local_copy_is_used_and_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("LIFELONG_DATA", str(tmp_path))
    assert fetch(f"{served}/set.mat", SHA256) == tmp_path / "set.mat"
    with pytest.raises(LifelongError, match="SHA-256"):
        fetch(f"{served}/set.mat", "0" * 64)


@pytest.mark.parametrize(
    ("source", "shape"),
    [
        (ComputerSurvey, (190, 3800, 13)),
        (LondonSchools, (139, 15_362, 27)),
        (Landmine, (29, 14_820, 9)),
    ],
)
def test_the_published_sets_have_their_published_sizes(published_data, source, shape):
    tasks = source().load(0).read(0, shape[0])
    assert (len(tasks), *tasks.features.shape) == shape == source().size()[:3]
