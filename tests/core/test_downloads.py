"""Downloading, against a server of the test's own."""

import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants

from core_models import hub
from core_models.colorize.pipeline import Colorizer
from core_models.errors import DownloadError
from tests.offline import go_offline

FILES = {"config.json": b"{}", "model.safetensors": np.random.default_rng(0).bytes(400_000)}
CHECKSUMS = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
MODEL = hub.Download("maker/model", "a" * 40, "MIT", 400_002, CHECKSUMS)
HALF = 200_000


class Handler(BaseHTTPRequestHandler):
    """Redirects to the files, as the hub does. `server.fault` says what goes wrong with the weights."""

    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((self.path, dict(self.headers)))
        fault = server.fault if name == "model.safetensors" else None
        if fault == "silent":
            server.closing.wait()
        elif fault == "missing":
            self.send_error(404)
        elif not self.path.startswith("/cdn/"):
            self.reply(302, 0, Location=f"/cdn/{name}")
        else:
            start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
            body = b"<html>Sign in</html>" if fault == "portal" else FILES[name][start:]
            self.reply(416 if not body else 206 if start else 200, len(body))
            self.wfile.write(body[:HALF] if fault in ("stalls", "drops") else body)
            if fault == "stalls":
                server.closing.wait()

    def reply(self, status, length, **headers):
        self.send_response(status)
        for header in {"Content-Length": length, **headers}.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests, server.closing, server.daemon_threads = None, [], threading.Event(), False
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()
    for thread in threading.enumerate():
        if thread.name == "download":
            thread.join()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_pinned_revision_comes_once_with_no_token_and_no_telemetry(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    shares = []
    assert hub.cached(MODEL) is None
    folder = hub.fetch(MODEL, shares.append)
    assert contents(folder) == FILES
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 4
    assert [path for path, _ in server.requests[::2]] == [f"/maker/model/resolve/{'a' * 40}/{name}" for name in FILES]
    sent = str([headers for _, headers in server.requests]).lower()
    assert not any(word in sent for word in ("authorization", "hf_made_up", "torch", "hf_hub", "xet"))
    assert hub.fetch(MODEL) == hub.cached(MODEL) == folder and len(server.requests) == 4


@pytest.mark.parametrize(("fault", "resumed_from"), [("silent", None), ("stalls", f"bytes={HALF}-")])
def test_cancelling_comes_through_as_itself_in_silence_and_the_next_try_resumes(server, fault, resumed_from):
    server.fault, cancel, shares = fault, OSError("cancelled"), []

    def progress(share):
        shares.append(share)
        if len(server.requests) > 2 and shares[-3:] == [share] * 3:
            raise cancel

    started = time.monotonic()
    with pytest.raises(OSError) as raised:
        hub.fetch(MODEL, progress)
    assert raised.value is cancel and hub.cached(MODEL) is None
    server.fault = None
    assert contents(hub.fetch(MODEL)) == FILES
    assert server.requests[-1][1].get("Range") == resumed_from
    assert time.monotonic() - started < 10


@pytest.mark.parametrize(
    ("fault", "cause", "then"),
    [
        ("silent", "does not answer", None),
        ("stalls", "does not answer", None),
        ("drops", "closed", "no ranges"),
        ("missing", "HTTP 404", None),
        ("portal", "different file", None),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing_that_passes_for_the_model(server, monkeypatch, fault, cause, then):
    monkeypatch.setattr(hub, "_SILENCE_SECONDS", hub._SILENCE_SECONDS / 30)
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 300)
    server.fault = fault
    with pytest.raises(DownloadError, match=f"maker/model .*{cause}.*HF_ENDPOINT"):
        hub.fetch(MODEL)
    assert hub.cached(MODEL) is None
    server.fault = then
    assert contents(hub.fetch(MODEL)) == FILES


def test_a_download_killed_at_its_last_byte_is_finished(server):
    folder = hub.fetch(MODEL)
    (folder / "model.safetensors").rename(folder / "model.safetensors.incomplete")
    assert contents(hub.fetch(MODEL)) == FILES


def test_two_callers_share_one_download(server):
    with ThreadPoolExecutor(2) as pool:
        assert [contents(folder) for folder in pool.map(hub.fetch, [MODEL] * 2)] == [FILES] * 2
    assert len(server.requests) == 4


@pytest.mark.parametrize(("weights", "requests"), [(FILES["model.safetensors"], 0), (b"retrained", 4)], ids=["=", "≠"])
def test_a_cached_main_branch_is_used_if_its_files_are_the_pinned_ones(server, tmp_path, weights, requests):
    repo = tmp_path / "models--maker--model"
    earlier = {f"snapshots/{'b' * 40}/{name}": data for name, data in (FILES | {"model.safetensors": weights}).items()}
    for name, content in (earlier | {"refs/main": b"b" * 40}).items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_bytes(content)
    assert contents(hub.fetch(MODEL)) == FILES and len(server.requests) == requests


def test_offline_colorize_names_every_way_out(tmp_path, monkeypatch):
    folder = hub.fetch(hub.DINOV2)
    go_offline(monkeypatch, tmp_path)
    with pytest.raises(DownloadError, match=r"88 MB.*HF_ENDPOINT.*models fetch --to FOLDER.*colorize-global"):
        Colorizer()
    with pytest.raises(DownloadError, match=r"does not hold the model\.safetensors"):
        Colorizer(encoder_folder=tmp_path)
    Colorizer(encoder_folder=folder)
