"""`moments`, `verify` and `analyse` through each interface, beside the Python call on a path.

Python and the endpoint are warm. The command and the flow are whole processes, and the flow's includes its Prefect
server. No interface has seen a text before. All but the endpoint write the report of `analyse`.
"""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import msgspec
import polars as pl

import hearsay
from benchmarks import unseen
from benchmarks.servers import SERVE, serving
from benchmarks.tables import Interfaces
from benchmarks.timing import HEARSAY, best_of, process_cost
from hearsay import params
from hearsay.folder import Folder

FORGETFUL = "hearsay: 1\nencoder:\n  remembered: 0\n"
REPEATED_BELOW = 0.5  # seconds; longer work is steady enough to be run once


def measure(quick: bool) -> list[Interfaces]:
    with TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch))
        (folder.root / "params.yaml").write_text(FORGETFUL)
        with (
            serving([*SERVE, "-C", scratch], folder.root, {"BENTOML_HOME": scratch}) as server,
            httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client,
        ):
            warm_up = unseen.write(unseen.real(10, quick), folder.root)
            hearsay.analyse(warm_up, folder=scratch, output=folder.runs / "report")
            _flow(warm_up, folder)  # the first one makes Prefect's database
            return [_row(feature, name, posts, folder, client) for feature, name, posts in _inputs(quick)]


def _inputs(quick: bool) -> Iterator[tuple[str, str, pl.DataFrame]]:
    real = unseen.real_name(quick)
    yield "moments", real, unseen.real(unseen.SMALL, quick)
    if not quick:
        yield "moments", real, unseen.real(params.load().service.max_posts, quick)
        yield "moments", "generated", unseen.generated(unseen.LARGE)
    for feature in ("verify", "analyse"):
        for count in (unseen.SMALL,) if quick else (unseen.SMALL, unseen.LARGE_TO_EMBED):
            yield feature, real, unseen.real(count, quick)


def _row(feature: str, name: str, posts: pl.DataFrame, folder: Folder, client: httpx.Client) -> Interfaces:
    path, dicts = unseen.write(posts, folder.root), posts.to_dicts()
    report = {"output": folder.runs / "report"} if feature == "analyse" else {}
    call = partial(getattr(hearsay, feature), folder=folder.root, **report)
    body, json = msgspec.json.encode({"posts": dicts}), {"Content-Type": "application/json"}

    def request() -> None:
        msgspec.json.decode(client.post(f"/{feature}", content=body, headers=json).raise_for_status().content)

    first = best_of(partial(call, path), 1)
    repeats = 3 if first < REPEATED_BELOW else 1
    seconds = {
        "Python, a path": best_of(partial(call, path), repeats) if repeats > 1 else first,
        "A data frame": best_of(partial(call, posts), repeats),
        "A list of dicts": best_of(partial(call, dicts), repeats),
        "Endpoint": best_of(request, repeats) if len(posts) <= params.load().service.max_posts else None,
        "Command": process_cost([*HEARSAY, feature, path, "--json", "-C", folder.root], repeats).seconds,
        "Flow": _flow(path, folder) if feature == "analyse" else None,
    }
    return Interfaces(f"`{feature}`, {len(posts):,} {name} posts", seconds)


def _flow(path: Path, folder: Folder) -> float:
    shutil.rmtree(folder.cache, ignore_errors=True)
    return process_cost([sys.executable, "-m", "benchmarks.analyse_flow", path, folder.root]).seconds
