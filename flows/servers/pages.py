"""MLflow's and Prefect's pages, on loopback."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import httpx

from hearsay.errors import HearsayError
from hearsay.flows.servers import engine, local, mlflow_server
from hearsay.folder import Folder
from hearsay.training.provenance import without_password
from hearsay.training.release import promotion
from hearsay.training.tracking import views


@contextmanager
def open_pages(folder: Folder, mlflow_port: int, prefect_port: int) -> Iterator[dict[str, str]]:
    """The address of each page. A server is started only where no shared one is set."""
    promotion.synchronise(folder)
    with ExitStack() as stack:
        log_path = folder.runs / "mlflow.log"
        if mlflow := views.shared_server():
            figures = mlflow + views.latest_table(folder, saved_view=True)
        else:
            listening = local.listen(mlflow_port, "--mlflow-port")
            mlflow, settings = local.address(listening), {mlflow_server.FOLDER: str(folder.root)}
            stack.enter_context(local.running("mlflow_server", listening, settings, log_path))
            figures = mlflow + mlflow_server.FIGURES
        os.environ[engine.MLFLOW_PAGE] = mlflow
        stack.callback(os.environ.pop, engine.MLFLOW_PAGE)
        api = stack.enter_context(engine.prefect_api(folder, prefect_port))
        engine.wait_for_answer()
        if not views.shared_server():
            try:
                httpx.get(figures, trust_env=False, timeout=None).raise_for_status()
            except httpx.HTTPError as error:
                raise HearsayError(f"MLflow's page did not start. See {log_path}.") from error
        yield {"MLflow": figures, "Prefect": without_password(api).rstrip("/").removesuffix("/api") + "/runs"}
