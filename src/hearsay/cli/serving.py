"""`hearsay serve`."""

import typer

from hearsay.cli import options


def serve(
    context: typer.Context,
    host: options.Host = "127.0.0.1",
    port: options.Port = 3000,
    evidence: options.Evidence = None,
    trust: options.Trust = None,
    directory: options.Directory = None,
) -> None:
    """Answer POST /moments, /verify, /analyse and /lookup over HTTP."""
    from hearsay.service.launch import launch

    launch(options.working_folder(context, directory), host, port, evidence or [], trust or [])
