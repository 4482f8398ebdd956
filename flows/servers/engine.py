"""Where flows report to: the server that PREFECT_API_URL names, or one started for the working folder.

Prefect reads its settings when it is first imported, so this module imports it late, and a caller imports a flow
inside `prefect_api`. The server then starts while the libraries load.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from urllib.parse import quote

import httpx

from hearsay.errors import HearsayError
from hearsay.flows.servers import local
from hearsay.folder import Folder
from hearsay.training.provenance import without_password

CLIENT_SETTINGS = {
    # Prefect's log goes to its page. People get hearsay's own lines, and an error as one sentence.
    "PREFECT_LOGGING_EXTRA_LOGGERS": "hearsay",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW": "ignore",
    "PREFECT_CLIENT_MAX_RETRIES": "2",
    "PREFECT_API_REQUEST_TIMEOUT": "180",  # the first request waits for the folder's server to start
}
SERVER_SETTINGS = {
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",  # prefect_server.py does it, under a lock
    "PREFECT_SERVER_DATABASE_TIMEOUT": "60",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_SERVER_UI_API_URL": "/api",
}
RECORDS_WAIT = 30  # seconds
MLFLOW_PAGE = "HEARSAY_MLFLOW_PAGE"  # where `ui` or `deploy` serves it
TO_MLFLOW = "/mlflow/"  # the folder's own server sends this path on to there


class ServerGone(HearsayError):
    """A process that exits in the usual way waits while Prefect tries to deliver each record that it still holds."""

    abrupt = True


def shared_url() -> str | None:
    return os.environ.get("PREFECT_API_URL") or None


@contextmanager
def prefect_api(folder: Folder, port: int = 0) -> Iterator[str]:
    """Flows that are called in the block are recorded. The folder's server takes `port`, or any that is free."""
    (home := folder.runs / "prefect").mkdir(parents=True, exist_ok=True)
    for name, value in {"PREFECT_HOME": str(home), **CLIENT_SETTINGS}.items():
        os.environ.setdefault(name, value)
    with ExitStack() as stack:
        url = shared_url() or stack.enter_context(_own_server(folder, port))
        from prefect.exceptions import PrefectHTTPStatusError
        from prefect.settings import PREFECT_API_URL, temporary_settings

        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        try:
            if shared_url():
                wait_for_answer()
            else:
                stack.push(partial(_wait_for_records, datetime.now(UTC)))
            yield url
        except (httpx.TransportError, PrefectHTTPStatusError) as error:
            remedy = "Check it and PREFECT_API_URL" if shared_url() else f"See {home / 'server.log'}"
            reason = (
                "does not answer"
                if isinstance(error, httpx.TransportError)
                else f"answers {error.response.status_code}"
            )
            raise ServerGone(
                f"The Prefect server at {without_password(url)} {reason}. "
                f"{remedy}, then run again: finished folds are kept."
            ) from error


def wait_for_answer() -> None:
    from prefect import get_client

    if error := get_client(sync_client=True).api_healthcheck():
        raise error


def mlflow_address() -> str:
    """Where a link on Prefect's page finds an MLflow that is not shared. `run` cannot know what port `ui` will take."""
    return os.environ.get(MLFLOW_PAGE) or ("http://127.0.0.1:5000" if shared_url() else TO_MLFLOW.rstrip("/"))


@contextmanager
def _own_server(folder: Folder, port: int) -> Iterator[str]:
    home, listening = folder.runs / "prefect", local.listen(port, "--prefect-port")
    url = f"{local.address(listening)}/api"
    settings = SERVER_SETTINGS | {
        "PREFECT_API_URL": url,
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{quote(str(home))}/prefect.db",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "page"),
    }
    with local.running("prefect_server", listening, settings, home / "server.log"):
        yield url


def _wait_for_records(began: datetime, _kind: object, error: BaseException | None, _traceback: object) -> None:
    """Tasks and logs are reported in the background, and the server writes them later still.

    It has caught up once the count of ended tasks stands still, and no flow that has ended shows a task as running.
    """
    if isinstance(error, ServerGone):
        return
    from prefect import get_client
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=RECORDS_WAIT)
    APILogWorker.drain_all(timeout=RECORDS_WAIT)
    ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}
    running = {"state": {"type": {"any_": ["PENDING", "RUNNING"]}}}
    flows = ended | {"start_time": {"after_": began.isoformat()}}
    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:

        def count(tasks: object) -> int:
            return client.request("POST", "/task_runs/count", json={"flow_runs": flows, "task_runs": tasks}).json()

        deadline = time.monotonic() + RECORDS_WAIT
        while time.monotonic() < deadline:
            before = count(ended)
            time.sleep(0.3)
            if not count(running) and count(ended) == before:
                return
