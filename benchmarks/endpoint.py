"""`POST /verify` with one unseen thread a request. Run it in a folder where `hearsay fetch` has been run."""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import numpy as np

from benchmarks.conversations import requests
from benchmarks.servers import SERVE, serving
from benchmarks.tables import Row

CALLERS = 8
WARM_UP = 8


class Speed(NamedTuple):
    seconds: float  # of the service's time for each request
    p95: float
    megabytes: float

    def __str__(self) -> str:
        return f"{1 / self.seconds:.1f} requests/s, p95 {1000 * self.p95:,.0f} ms, {self.megabytes:.0f} MB"


def measure(quick: bool) -> list[Row]:
    bodies, here = requests(quick)[: WARM_UP + (24 if quick else 120)], str(Path.cwd())
    plain = [sys.executable, "-m", "bentoml", "serve", "benchmarks.plain_service:PlainService", "--host", "127.0.0.1"]
    ours, peer = _speed([*SERVE, "-C", here], bodies), _speed([*plain, "--working-dir", here], bodies)
    job = f"`POST /verify`, 15 new posts a request, {CALLERS} callers"
    return [Row(job, ours.seconds, peer.seconds, f"{ours}, against {peer}")]


def _speed(command: Sequence[str], bodies: list[dict[str, Any]]) -> Speed:
    with (
        TemporaryDirectory() as scratch,
        serving(command, Path(scratch), {"BENTOML_HOME": scratch}) as server,
        httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client,
        ThreadPoolExecutor(CALLERS) as callers,
    ):

        def wait(body: dict[str, Any]) -> float:
            return client.post("/verify", json=body).raise_for_status().elapsed.total_seconds()

        list(callers.map(wait, bodies[:WARM_UP]))
        start = time.perf_counter()
        waits = list(callers.map(wait, bodies[WARM_UP:]))
        seconds = (time.perf_counter() - start) / len(waits)
        return Speed(seconds, float(np.percentile(waits, 95)), server.megabytes())
