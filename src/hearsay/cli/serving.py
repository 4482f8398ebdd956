"""`hearsay serve`."""

from typing import Annotated

import typer

from hearsay.cli import options


def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback, set HEARSAY_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 3000,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    directory: options.Directory = None,
) -> None:
    """Answer POST /moments, /verify, /analyse and /lookup over HTTP."""
    from hearsay.service.launch import launch

    launch(options.working_folder(context, directory), host, port, evidence or [], trust or [])
