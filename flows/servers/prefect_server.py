"""The working folder's own Prefect server.

Prefect's temporary server outlives a caller that is killed, gives up after 20 seconds on a busy machine, and answers
any web page.
"""

import asyncio
import gc
import os

from filelock import FileLock
from prefect.server.api.server import create_app
from prefect.server.database import provide_database_interface
from prefect.settings import get_current_settings
from starlette.responses import RedirectResponse

from hearsay.flows.servers import local
from hearsay.flows.servers.engine import MLFLOW_PAGE, TO_MLFLOW


async def serve(mlflow: str | None) -> None:
    """Its page is shown only beside MLflow's."""
    with FileLock(get_current_settings().home / "migration.lock"):  # two runs may start at once in a new folder
        await provide_database_interface().create_db()
    app = create_app(ephemeral=not mlflow, final=True)
    await local.serve(app, {TO_MLFLOW: RedirectResponse(f"{mlflow}/")} if mlflow else {})


if __name__ == "__main__":
    asyncio.run(serve(os.environ.get(MLFLOW_PAGE)))
    gc.freeze()  # the caller is waiting, and a last collection takes most of a second
