"""The flows as deployments, which Prefect's page, its command line or a schedule can start."""

from prefect import serve
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from hearsay.errors import InputError
from hearsay.flows.analyse import analyse
from hearsay.flows.evidence import update_evidence
from hearsay.flows.run import run
from hearsay.flows.train import train
from hearsay.folder import Folder

# Enough for an analysis not to wait behind a training.
RUNS_AT_ONCE = 2


def serve_deployments(folder: Folder, name: str, cron: str | None, evidence_cron: str | None = None) -> None:
    """Register NAME as a deployment of each flow, and carry out their runs until stopped."""
    try:
        deployments = [
            flow.to_deployment(
                name,
                cron=schedule,
                parameters={"folder": str(folder.root), "settings": ""},
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            for flow, schedule in ((run, cron), (train, None), (analyse, None), (update_evidence, evidence_cron))
        ]
    except ValidationError as error:
        raise InputError(f"Prefect refuses --name or --cron. {error.errors()[0]['msg']}") from error
    serve(*deployments, limit=RUNS_AT_ONCE, print_starting_message=False)
