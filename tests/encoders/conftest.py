import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hearsay.encoders.files import model_files
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL


@pytest.fixture(scope="session")
def published():
    """The English and the multilingual model, from the real cache."""
    return {model.name: model_files(model, None) for model in (ENGLISH, MULTILINGUAL)}


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` by name. With `server.drops`, it promises a file and hangs up before its first byte."""

    def do_HEAD(self):
        self.server.asked.append(self.path)
        name = self.path.partition("/resolve/")[2].partition("/")[2]
        content = self.server.files.get(name)
        self.send_response(403 if content is None else 200)
        self.send_header("X-Repo-Commit", self.path.partition("/resolve/")[2].partition("/")[0])
        self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest())
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content or b""

    def do_GET(self):
        content = self.do_HEAD()
        self.wfile.write(b"" if self.server.drops else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(published, monkeypatch, tmp_path):
    """A machine with an empty cache, and a local server in Hugging Face's place."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.asked, server.drops = {}, [], False
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ASSETS_CACHE": str(tmp_path / "assets"),
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        }.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's retries
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def english_hub(hub, published):
    """That server, with the English model alone."""
    hub.files = {name: path.read_bytes() for name, path in zip(ENGLISH.sha256, published[ENGLISH.name], strict=True)}
    return hub
