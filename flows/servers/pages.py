"""MLflow's and Prefect's pages, on loopback."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import httpx

from hearsay.errors import HearsayError
from hearsay.flows.servers import engine
from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.provenance import without_password
from hearsay.training.release import promotion
from hearsay.training.tracking import views


@contextmanager
def open_pages(folder: Folder, mlflow_port: int, prefect_port: int) -> Iterator[dict[str, str]]:
    """The address of each page. A server is started only where no shared one is set."""
    with ExitStack() as stack:
        api = stack.enter_context(engine.prefect_api(folder, page_port=prefect_port))
        promotion.settle(folder)
        mlflow = views.shared_server() or stack.enter_context(_mlflow_server(folder, mlflow_port))
        os.environ[views.SERVED_AT] = mlflow
        engine.wait_for_answer()
        yield {
            "MLflow": views.latest_table(folder, mlflow),
            "Prefect": without_password(api).rstrip("/").removesuffix("/api") + "/runs",
        }


@contextmanager
def _mlflow_server(folder: Folder, port: int) -> Iterator[str]:
    engine.listen(port, "--mlflow-port").close()
    url, log_path = f"http://127.0.0.1:{port}", folder.runs / "mlflow.log"
    command = [sys.executable, "-P", "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
    command += ["--no-serve-artifacts", "--default-artifact-root", (folder.runs / "artifacts").as_uri()]
    # The store's address may hold a password, which on the command line would show in the list of processes.
    settings = {
        "MLFLOW_BACKEND_STORE_URI": tracking.tracking_uri(folder),
        "MLFLOW_ENABLE_AI_GATEWAY": "false",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    with log_path.open("ab") as log:
        server = subprocess.Popen(command, env=os.environ | settings, stdout=log, stderr=log, start_new_session=True)
    try:
        while not _answers(f"{url}/health"):
            if server.poll() is not None:
                raise HearsayError(f"MLflow's page did not start. See {log_path}.")
            time.sleep(0.2)
        yield url
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def _answers(url: str) -> bool:
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False
