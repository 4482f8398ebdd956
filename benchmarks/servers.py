"""A server on a free loopback port, for the benchmarks and the tests."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from benchmarks.timing import HEARSAY

SERVE = (*HEARSAY, "serve")
START_SECONDS = 180


class Server(NamedTuple):
    port: int
    process: subprocess.Popen[bytes]
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    def megabytes(self) -> float:
        """The resident memory of the largest worker."""
        return max(worker.memory_info().rss for worker in self.workers()) / 2**20

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if httpx.get(f"{self.url}/readyz", trust_env=False).is_success:
                    return
            time.sleep(0.2)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command: Sequence[str], folder: Path, environment: Mapping[str, str] = {}) -> Iterator[Server]:
    """Run `command` in `folder`, with `--port` added, until the block ends."""
    port = free_port()
    log = folder / f"server-{port}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env={**os.environ, **environment},
            stdout=output,
            stderr=output,
        )
    try:
        server = Server(port, process, log)
        server.wait_until_ready()
        yield server
    finally:
        process.terminate()
        try:
            process.wait(60)
        except subprocess.TimeoutExpired:
            for worker in server.workers():
                worker.kill()
            process.kill()
