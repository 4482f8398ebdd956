"""The desk taking in a stream beside `analyse`, and its costs with a small and a large store.

`python -m benchmarks.desk MINUTES` feeds a desk a hundred posts a second for that long, and prints its memory.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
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
from hearsay.desk.store.database import FILE, Store, back_up, reading
from hearsay.desk.store.schema import SLOT
from hearsay.desk.web.app import application
from hearsay.evidence.checker import Checker
from hearsay.folder import Folder
from hearsay.posts.table import REFERENCES, conform, iso
from hearsay.scoring.champion import load_champion
from hearsay.service.guard import Guard
from hearsay.sources.collectors import Collection

RATE = 100  # posts a second
BATCHES = 11
TOWNS = ("Varrowmere", "Ossary", "Kelmarra", "Brennowick")
SYLLABLES = ("ash", "bel", "cor", "dun", "elm", "far", "glen", "holt", "ing", "lor", "mere", "ton", "wick")
PAGES = {"Now": "/", "A page of stories from the API": "/api/stories?limit=20", "A search": "/search?q=police+bridge"}


def measure(quick: bool) -> list[Row]:
    small, large = (1_000, 20_000) if quick else (10_000, 1_000_000)
    stream = streams.load(2 * small + 2 * RATE * BATCHES)
    with tempfile.TemporaryDirectory() as scratch:
        folders = Path(scratch, "small"), Path(scratch, "large")
        row = intake(stream.head(2 * small), *folders)
        multiply(folders[1] / FILE, large // (2 * small))
        later = conform(stream.slice(2 * small)).iter_slices(RATE * BATCHES)  # so that no text is embedded twice
        at_small, at_large = map(costs, folders, later)
    note = f"CPU time, beside the same with {small:,} stored"
    return [row, *(Row(f"{job}, with {large:,} posts stored", at_large[job], at_small[job], note) for job in at_small)]


def intake(stream: pl.DataFrame, half: Path, whole: Path) -> Row:
    """A desk follows a file. Its store is left in `whole`, and a backup from half way in `half`."""
    whole.mkdir()
    path, written, peak = whole / "posts.jsonl", 0, 0.0
    path.touch()
    start = time.perf_counter()
    with serving([*HEARSAY, "desk", str(path)], whole) as server:
        for piece in stream.iter_slices(len(stream) // 2):
            if written:
                back_up(whole / FILE, half / FILE)
            with path.open("ab") as file:
                piece.with_columns(iso(pl.col("time"))).write_ndjson(file)
            written += len(piece)
            while _placed(whole) < written:
                peak = max(peak, _megabytes(server))
                time.sleep(0.2)
        ours = time.perf_counter() - start
    peer = process_cost([*HEARSAY, "analyse", path, "-o", whole / "report", "-C", whole])
    note = f"Beside `analyse`; {peak:,.0f} MB, and {peer.megabytes:,.0f} MB for the peer"
    return Row(f"`desk`, from its start until {written:,} generated posts have their stories", ours, peer.seconds, note)


def multiply(path: Path, times: int) -> None:
    """Store all that a desk has stored again and again, each time later and under new ids.

    Every table and index then has its full size, though the posts have the vocabulary of the first ones.
    """
    with closing(Store(path)) as store, store.writing() as db:
        db.pragma("cache_size", -1_000_000)
        last, last_story = (db.value(f"SELECT max(number) FROM {table}") for table in ("posts", "stories"))
        span = db.value(f"SELECT (max(time) - min(time)) / {SLOT} * {SLOT} + {SLOT} FROM posts")
        copies = f"(SELECT key + 1 AS copy FROM json_each('{[0] * (times - 1)}'))"
        post, story, later, new = f"+ copy * {last}", f"+ copy * {last_story}", f"+ copy * {span}", "|| '/' || copy"
        answers = f"json_replace(fields, '$.parent_id', (fields ->> 'parent_id') {new})"
        changed = {
            "posts": {"number": post, "id": new, "time": later, "repost_of": new},
            "stories": {"number": story, "id": new, "merged_into": story, "first_seen": later, "last_seen": later},
            "placements": {"post": post, "time": later, "thread": new, "story": story},
            "descriptions": {"story": story},
            "quotes": {"story": story, "id": new},
            "scores": {"story": story},
            "moments": {"start": later, "end": later},
        }
        for table, changes in changed.items():
            names = db.column("SELECT name FROM pragma_table_info(?)", table)
            values = (answers if name == "fields" else f"{name} {changes.get(name, '')}" for name in names)
            db.run(f"INSERT INTO {table} SELECT {', '.join(values)} FROM {copies} CROSS JOIN {table}")
        words = db.run("SELECT rowid, text, author FROM words").fetchall()
        for copy in range(1, times):
            rows = [(key + copy * last, *rest) for key, *rest in words]
            db.executemany("INSERT INTO words (rowid, text, author) VALUES (?, ?, ?)", rows)


def costs(root: Path, stream: pl.DataFrame) -> dict[str, float]:
    """The median CPU time of each job, at a desk that has been started on a store and has read its latest posts."""
    with closing(Store(root / FILE)) as store:
        with store.writing() as db:
            latest = db.value("SELECT time FROM posts ORDER BY number DESC LIMIT 1")
            db.remember("behind", time.time() - latest)
        folder, params = Folder(root), settings.load()
        champion = load_champion(folder, params)
        checks = Checks(Checker.open(folder, params, champion.encoder))
        desk = Desk(store, folder, params, champion, checks, Collection([]), print)
        client = TestClient(application(desk, Guard("", elsewhere=True), print))
        desk.update()
        batches = stream.with_columns(time=pl.lit(datetime.fromtimestamp(latest, UTC))).iter_slices(RATE)

        def take_batch() -> None:
            client.post("/api/posts", json=_as_request(next(batches))).raise_for_status()
            desk.update()

        found = {f"A batch of {RATE} posts, stored and scored": _median(take_batch)}
        desk.catch_up = lambda patience: None  # no thread is running that it could wait for
        return found | {
            job: _median(lambda path=path: client.get(path).raise_for_status()) for job, path in PAGES.items()
        }


def endure(minutes: float) -> None:
    """Posts are sent on time whether or not the desk keeps up. Someone has Now open, and now and then decides."""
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
            time.sleep(3)
            due = stream.slice(sent, min(int((time.time() - start) * RATE) - sent, 50 * RATE))
            second = (start + (sent + pl.int_range(pl.len())) / RATE) * 1e6
            due = due.with_columns(time=second.cast(pl.Int64).cast(pl.Datetime("us", "UTC")))
            client.post("/api/posts", json=_as_request(due)).raise_for_status()
            sent += len(due)
            if time.time() > looked + 4:
                looked = time.time()
                client.get("/").raise_for_status()
            if (minute := (time.time() - start) / 60) >= told + 1 or sent == count:
                if (told := int(minute)) % 15 == 2:
                    [story] = client.get("/api/stories?status=new&limit=1").json()["stories"]
                    client.patch(f"/api/stories/{story['id']}", json={"status": "false"}).raise_for_status()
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
