"""The working folder's own Prefect server: `python -m hearsay.flows.servers.prefect_server SOCKET [--page]`.

Prefect's temporary server outlives a caller that is killed, gives up after 20 seconds on a busy machine, and answers
any web page. This one stops when its standard input closes, and answers only its own page and local programs.
"""

import asyncio
import gc
import socket
import sys
import threading

import uvicorn
from filelock import FileLock
from prefect.server.api.server import create_app
from prefect.server.database import provide_database_interface
from prefect.settings import get_current_settings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def local_only(app: ASGIApp, port: int) -> ASGIApp:
    """Whoever can call Prefect's API can change what a deployment runs."""
    hosts = [f"127.0.0.1:{port}", f"localhost:{port}"]
    origins = [None, *(f"http://{host}" for host in hosts)]

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if headers.get("host") not in hosts or headers.get("origin") not in origins:
                answer = PlainTextResponse("This server answers only its own page.", 403)
        await answer(scope, receive, send)

    return guarded


async def serve(listening: socket.socket, page: bool) -> None:
    with FileLock(get_current_settings().home / "migration.lock"):  # two runs may start at once in a new folder
        await provide_database_interface().create_db()
    app = local_only(create_app(ephemeral=not page, final=True), listening.getsockname()[1])
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=2))

    def stop_with_the_caller() -> None:
        sys.stdin.read()
        server.should_exit = True

    threading.Thread(target=stop_with_the_caller, daemon=True).start()
    await server.serve([listening])


if __name__ == "__main__":
    asyncio.run(serve(socket.socket(fileno=int(sys.argv[1])), "--page" in sys.argv))
    gc.freeze()  # the caller is waiting, and a last collection takes most of a second
