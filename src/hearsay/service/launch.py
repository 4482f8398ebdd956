"""Running the service from a working folder, with no Bento built."""

import ipaddress
import json
import os
import socket
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hearsay.errors import InputError
from hearsay.folder import Folder
from hearsay.params import load
from hearsay.service.guard import Guard

OPTIONS = "HEARSAY_SERVE_OPTIONS"  # how the command's options reach the workers


def check_listening(host: str, port: int, guard: Guard) -> str:
    """The address to listen on, if the guard allows it and the port is free."""
    host = "127.0.0.1" if host == "localhost" else host
    try:
        family = socket.AF_INET6 if ipaddress.ip_address(host).version == 6 else socket.AF_INET
    except ValueError:
        raise InputError(f"--host {host} is not an IP address. Give one such as 127.0.0.1.") from None
    guard.check_address(host)
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"The service cannot listen on {host} port {port}: {reason}. Choose another.") from None
    return host


def launch(folder: Folder, host: str, port: int, evidence: Sequence[Path] = (), trust: Sequence[str] = ()) -> None:
    """Serve until SIGTERM or Ctrl-C, either of which lets the requests in hand finish."""
    host = check_listening(host, port, Guard.from_settings(load(folder.root).service))

    # BentoML empties the metrics in its home at each start, and imports from its working directory.
    # A folder of its own keeps other servers' metrics, and any Python file among the user's, out of reach.
    with TemporaryDirectory(prefix="hearsay-") as home:
        os.environ.update(HEARSAY_FOLDER=str(folder.root), BENTOML_HOME=home)
        os.environ[OPTIONS] = json.dumps({"evidence": [str(path.resolve()) for path in evidence], "trust": trust})
        from hearsay.service.bento import service

        service.working_dir = home
        service.serve_http(host=host, port=port)
