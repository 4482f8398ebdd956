"""A server of the working folder's own, in a process that stops with its caller and answers only this machine."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hearsay.errors import InputError


def listen(port: int, option: str) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with {option}.") from error


def address(listening: socket.socket) -> str:
    return f"http://127.0.0.1:{listening.getsockname()[1]}"


@contextmanager
def running(module: str, listening: socket.socket, settings: Mapping[str, str], log_path: Path) -> Iterator[None]:
    """Run a module that calls `serve`. The socket listens already, so an early request waits for the server."""
    with listening, log_path.open("ab") as log:
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.{module}", str(listening.fileno())],
            env={**os.environ, **settings},
            pass_fds=[listening.fileno()],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # after Ctrl-C it must still record how the run ended
        )
    try:
        yield
    finally:
        with suppress(subprocess.TimeoutExpired):
            server.communicate(timeout=10)
        server.kill()


async def serve(app: ASGIApp, pages: Mapping[str, ASGIApp]) -> None:
    """Answer until standard input closes. `pages` has answers of our own, by path."""
    listening = socket.socket(fileno=int(sys.argv[1]))
    hosts = [f"{name}:{listening.getsockname()[1]}" for name in ("127.0.0.1", "localhost")]
    origins = [None, *(f"http://{host}" for host in hosts)]

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        """Whoever can call Prefect's API can change what a deployment runs, and by MLflow's, what is promoted."""
        answer = pages.get(scope.get("path", ""), app)
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if headers.get("host") not in hosts or headers.get("origin") not in origins:
                answer = PlainTextResponse("This server answers only its own page.", 403)
        await answer(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(guarded, log_level="error", lifespan="on", timeout_graceful_shutdown=2))

    def stop_with_the_caller() -> None:
        sys.stdin.read()
        server.should_exit = True

    threading.Thread(target=stop_with_the_caller, daemon=True).start()
    await server.serve([listening])
