import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hearsay import params
from hearsay.encoders.encoder import Encoder
from hearsay.evidence.checker import Checker
from hearsay.sources import fetching


class Site(ThreadingHTTPServer):
    """Gives its `answers` in turn, and the last for ever: (status, headers, body), or a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address, self.answers, self.requests = f"http://127.0.0.1:{self.server_port}", [], []

    def handle_error(self, request, client_address):
        """A client that has had enough hangs up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        answers = self.server.answers
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer := answer(self) if callable(answer) else answer:
            status, headers, body = answer
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(fetching, "PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def checker():
    """It has no evidence yet."""
    settings = params.load()
    return Checker.open(None, settings, Encoder(settings.encoder))
