"""A long load of good and bad requests on loopback, at a rate that does not ease when the service slows.

python -m benchmarks.load [--minutes 10] [--rate 5], in a folder where `hearsay fetch` has been run.
"""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import numpy as np

from benchmarks.conversations import requests
from benchmarks.servers import SERVE, serving


class Call(NamedTuple):
    kind: str
    expected: int
    path: str
    body: bytes
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "application/json"),)


def calls(bodies: list[dict[str, Any]]) -> Iterator[Call]:
    """The mix, in percent. PHEME has more long threads than the encoder remembers."""
    threads, chance = cycle(body["posts"] for body in bodies), random.Random(0)

    def body(count: int, **options: object) -> bytes:
        return json.dumps({"posts": [post for thread in islice(threads, count) for post in thread], **options}).encode()

    too_long = json.dumps({"posts": [{"time": "2026-03-02T04:11:09Z", "text": "a" * 50_000}]}).encode()
    shares = {
        lambda: Call("`/verify`, 15 posts", 200, "/verify", body(1)): 60,
        lambda: Call("`/moments`, 150 posts of a stream", 200, "/moments", body(10, state=None)): 10,
        lambda: Call("`/analyse`, 60 posts", 200, "/analyse", body(4)): 4.7,
        lambda: Call("`/verify`, 1,500 posts", 200, "/verify", body(100)): 0.3,
        lambda: Call("Cut JSON", 422, "/verify", body(1)[:-20]): 8,
        lambda: Call("An unknown detector", 422, "/moments", body(1, detector="best")): 5,
        lambda: Call("Too long a text", 422, "/verify", too_long): 5,
        lambda: Call("Not JSON's type", 415, "/verify", body(1), (("Content-Type", "text/plain"),)): 5,
        lambda: Call("9 MB", 413, "/verify", b" " * 9_000_000): 2,
    }
    while True:
        yield chance.choices(list(shares), list(shares.values()))[0]()


def main(minutes: float, rate: float) -> None:
    outcomes: dict[tuple[str, int], list[tuple[str, float]]] = defaultdict(list)
    mix, arrivals, megabytes = calls(requests(quick=False)), random.Random(1), []
    with (
        TemporaryDirectory() as scratch,
        serving([*SERVE, "-C", str(Path.cwd())], Path(scratch)) as server,
        httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client,
        ThreadPoolExecutor(64) as callers,
    ):

        def send(call: Call, due: float) -> None:
            try:
                status = str(client.post(call.path, content=call.body, headers=call.headers).status_code)
            except httpx.TransportError as error:
                status = type(error).__name__
            outcomes[call.kind, call.expected].append((status, time.monotonic() - due))

        start = due = time.monotonic()
        for call in mix:
            due += arrivals.expovariate(rate)
            if due > start + 60 * minutes:
                break
            time.sleep(max(0, due - time.monotonic()))
            callers.submit(send, call, due)
            if due - start >= 60 * len(megabytes):
                megabytes.append(server.megabytes())
        megabytes.append(server.megabytes())

    print("| Request | Expected | Got | Median | 95th percentile | Longest |\n| --- | --- | --- | --- | --- | --- |")
    for (kind, expected), results in sorted(outcomes.items(), key=lambda row: row[0][::-1]):
        statuses, waits = zip(*results, strict=True)
        got = ", ".join(f"{count:,} × {status}" for status, count in Counter(statuses).most_common())
        times = " | ".join(f"{1000 * wait:,.0f} ms" for wait in np.percentile(waits, [50, 95, 100]))
        print(f"| {kind} | {expected} | {got} | {times} |")
    print("\nThe worker's MB, each minute:", ", ".join(f"{size:.0f}" for size in megabytes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--rate", type=float, default=5, help="requests a second")
    main(**vars(parser.parse_args()))
