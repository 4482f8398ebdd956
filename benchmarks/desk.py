"""The desk taking in a stream beside `analyse`, and its costs with a small and a large store.

`python -m benchmarks.desk MINUTES` feeds a desk a hundred posts a second for that long, and prints its memory.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import httpx
import polars as pl
import psutil
from starlette.testclient import TestClient

from benchmarks import streams
from benchmarks.servers import Server, serving
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, process_cost
from hearsay import params as settings
from hearsay import sample
from hearsay.desk.checking import Checks
from hearsay.desk.running import Desk
from hearsay.desk.store import posts, stories
from hearsay.desk.store.database import FILE, Store, reading
from hearsay.desk.web.app import application
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder
from hearsay.posts.table import REFERENCES, conform, iso
from hearsay.posts.threads import build_and_place
from hearsay.scoring.champion import load_champion
from hearsay.service.guard import Guard
from hearsay.sources import Batch
from hearsay.sources.collectors import Collection

RATE = 100  # posts a second
BATCHES = 15
TOWNS = ("Varrowmere", "Ossary", "Kelmarra", "Brennowick")
SYLLABLES = ("ash", "bel", "cor", "dun", "elm", "far", "glen", "holt", "ing", "lor", "mere", "ton", "wick")
FILLED_AT_ONCE = 10_000
PAGES = {"Now": "/", "A page of stories from the API": "/api/stories?limit=20", "A search": "/search?q=police+bridge"}


def measure(quick: bool) -> list[Row]:
    small, large = (2_000, 10_000) if quick else (10_000, 1_000_000)
    rows = [intake(2_000 if quick else 100_000)]
    at_small, at_large = costs(small), costs(large)
    note = f"CPU time, beside the same with {small:,} stored"
    return rows + [Row(f"{job}, with {large:,} posts stored", at_large[job], at_small[job], note) for job in at_small]


def intake(count: int) -> Row:
    path = streams.stored(count).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        peer = process_cost([*HEARSAY, "analyse", path, "-o", Path(scratch, "report"), "-C", scratch])
        start, peak = time.perf_counter(), 0.0
        with serving([*HEARSAY, "desk", str(path)], Path(scratch)) as server:
            while _placed(Path(scratch)) < count:
                peak = max(peak, _megabytes(server))
                time.sleep(0.2)
            ours = time.perf_counter() - start
    note = f"Beside `analyse`; {peak:,.0f} MB, and {peer.megabytes:,.0f} MB for the peer"
    return Row(f"`desk`, until {count:,} generated posts have their stories", ours, peer.seconds, note)


def costs(count: int) -> dict[str, float]:
    """The median CPU time of each job. The stored posts have one story a thread, and no model has scored them."""
    stream = conform(streams.load(count + RATE * BATCHES))
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch, FILE))) as store:
        for piece in stream.head(count).iter_slices(FILLED_AT_ONCE):
            _fill(store, piece)
        folder, params = Folder(Path(scratch)), settings.load()
        champion = load_champion(folder, params)
        checks = Checks(Checker.open(folder, params, champion.encoder))
        desk = Desk(store, folder, params, champion, checks, Collection([]), print)
        client = TestClient(application(desk, Guard("", elsewhere=True), print))
        desk.update()
        batches = stream.slice(count).iter_slices(RATE)

        def take_batch() -> None:
            client.post("/api/posts", json=_as_request(next(batches))).raise_for_status()
            desk.update()

        found = {f"A batch of {RATE} posts, stored and scored": _median(take_batch)}
        desk.catch_up = lambda patience: None  # no thread is running that it could wait for
        return found | {
            job: _median(lambda path=path: client.get(path).raise_for_status()) for job, path in PAGES.items()
        }


def endure(minutes: float) -> None:
    """Posts are sent on time whether or not the desk keeps up, and someone has Now open."""
    count, sent = int(minutes * 60 * RATE), 0
    stream = _retold_sample(count)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving([*HEARSAY, "desk"], Path(scratch)) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=300) as client,
    ):
        print("minute      sent  with a story  memory, MB  store, MB  CPU seconds", flush=True)
        start, told, looked = time.time(), 0, 0.0
        while sent < count:
            time.sleep(1)
            due = stream.slice(sent, min(int((time.time() - start) * RATE) - sent, 50 * RATE))
            second = (start + (sent + pl.int_range(pl.len())) / RATE) * 1e6
            due = due.with_columns(time=second.cast(pl.Int64).cast(pl.Datetime("us", "UTC")))
            client.post("/api/posts", json=_as_request(due)).raise_for_status()
            sent += len(due)
            if time.time() > looked + 4:
                looked = time.time()
                client.get("/").raise_for_status()
            if (minute := (time.time() - start) / 60) >= told + 1 or sent == count:
                told = int(minute)
                print(f"{minute:6.1f} {sent:9,} {_standing(server, Path(scratch))}", flush=True)
        print(server.log.read_text())


def _standing(server: Server, folder: Path) -> str:
    size, cpu = (folder / FILE).stat().st_size / 2**20, sum(psutil.Process(server.process.pid).cpu_times()[:2])
    return f"{_placed(folder):13,} {_megabytes(server):11.0f} {size:10.0f} {cpu:12.0f}"


def _retold_sample(count: int) -> pl.DataFrame:
    """The fictional sample over and over, each time under new ids and with invented names for its towns."""
    told, random = sample.posts().sort("time", "id"), Random(0)

    def retold(turn: int) -> pl.DataFrame:
        names = {town: "".join(random.choices(SYLLABLES, k=3)).title() for town in TOWNS}
        return told.with_columns(
            *(pl.format("{}-{}", pl.lit(turn), name).alias(name) for name in ("id", *REFERENCES)),
            pl.col("text").str.replace_many(names),
        )

    return pl.concat(map(retold, range(count // len(told) + 1))).head(count)


def _fill(store: Store, piece: pl.DataFrame) -> None:
    placed = build_and_place(piece, piece)[1].select("id", "thread").rows()
    texts = dict(piece.select("id", "text").iter_rows())
    with store.writing() as db:
        db.remember("behind", time.time() - piece["time"][-1].timestamp())
        posts.add(db, "filled", Batch(piece, {"read": 0, "kept": 0, "duplicates": 0, "rejected": 0, "problems": []}))
        number = stories.numbers(db, "", {thread for _, thread in placed})
        stories.place(db, "", [(post, thread, number[thread]) for post, thread in placed])
        unread = {"verdict": "undecided", "reason": "", "evidence": []}
        told = {n: {"headline": texts[name], "priority": n * 0.618 % 1, **unread} for name, n in number.items()}
        stories.set_descriptions(db, told, "none", told)
        stories.recount(db, number.values())
        db.run("DELETE FROM waiting")


def _as_request(piece: pl.DataFrame) -> dict[str, object]:
    return {
        "posts": piece.select("id", iso(pl.col("time")), "text", "author", *REFERENCES, lang=pl.lit("en")).to_dicts()
    }


def _median(work: Callable[[], object]) -> float:
    def times() -> Iterator[float]:
        for _ in range(BATCHES):
            start = time.process_time()
            work()
            yield time.process_time() - start

    return median(times())


def _placed(folder: Path) -> int:
    with reading(folder / FILE) as db:
        return db.value("SELECT max(post) FROM placements") or 0


def _megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


if __name__ == "__main__":
    endure(float(sys.argv[1]))
