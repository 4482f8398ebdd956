"""MLflow's page for the working folder's store."""

import asyncio
import os
from pathlib import Path

from starlette.responses import HTMLResponse
from starlette.types import Receive, Scope, Send

from hearsay.flows.servers import local
from hearsay.folder import Folder
from hearsay.training.tracking import views

FOLDER = "HEARSAY_FOLDER"
FIGURES = "/figures"


async def serve(folder: Folder) -> None:
    async def figures(scope: Scope, receive: Receive, send: Send) -> None:
        await HTMLResponse(views.figures_page(folder))(scope, receive, send)

    await local.serve(views.mlflow_app(folder), {FIGURES: figures})


if __name__ == "__main__":
    asyncio.run(serve(Folder(Path(os.environ[FOLDER]))))
