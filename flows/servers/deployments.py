"""The flows as deployments, which Prefect's page, its command line or a schedule can start."""

from prefect import serve
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from hearsay.errors import InputError
from hearsay.flows.analyse import analyse
from hearsay.flows.evidence import update_evidence
from hearsay.flows.monitor import monitor
from hearsay.flows.run import run
from hearsay.flows.train import train
from hearsay.folder import Folder

# Enough for an analysis not to wait behind a training.
RUNS_AT_ONCE = 2
TEXT = ("reading", "settings")  # given as text, so that the form opens with a box for them


def serve_deployments(folder: Folder, name: str, crons: dict[str, str | None]) -> None:
    """Register NAME as a deployment of each flow, scheduled by `crons`, and carry out their runs until stopped."""
    try:
        deployments = [
            flow.to_deployment(
                name,
                cron=crons.get(flow.name),
                parameters={"folder": str(folder.root)}
                | {key: "" for key in TEXT if key in flow.parameters.properties},
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            for flow in (run, train, monitor, update_evidence, analyse)
        ]
    except ValidationError as error:
        raise InputError(f"Prefect refuses --name or a schedule. {error.errors()[0]['msg']}") from error
    serve(*deployments, limit=RUNS_AT_ONCE, print_starting_message=False)
