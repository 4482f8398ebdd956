"""`hearsay watch` beside `hearsay moments` on the same posts, and what a small window costs it with --verify."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks import streams
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, best_of, piped, process_cost
from hearsay import params as settings
from hearsay import sample
from hearsay.analysis import verify_posts
from hearsay.folder import Folder
from hearsay.live.stories import LiveStories
from hearsay.scoring.champion import load_champion
from hearsay.sources import read

WINDOWS = 20


def measure(quick: bool) -> list[Row]:
    return [*_moments(quick), *_small_windows(quick)]


def _small_windows(quick: bool) -> Iterator[Row]:
    """CrisisLex's posts as one event, in order of time. The same three-post windows follow each history."""
    folder, params = Folder(Path()), settings.load()
    champion = load_champion(folder, params)
    files = [folder.data / "crisislex.jsonl", folder.data / "crisislex-boston.jsonl"]
    posts = sample.posts() if quick else read(files).posts
    posts = posts.with_columns(event=pl.lit(None, pl.String)).unique("id").sort("event", "time", "id")
    new, earlier = posts.tail(3 * WINDOWS), posts.head(-3 * WINDOWS)
    for count in (200,) if quick else (2_000, 20_000):
        held, stories = earlier.tail(count), LiveStories(champion, params)
        stories.update(held)
        ours = median(best_of(partial(stories.update, window), 1) for window in new.iter_slices(3))
        peer = best_of(partial(verify_posts, held, champion, params), 1)
        note = "The median window. The peer verifies all that is held again"
        yield Row(f"Stories after a window of three posts, with {len(held):,} held", ours, peer, note)


def _moments(quick: bool) -> list[Row]:
    count = 50_000 if quick else streams.POSTS_A_DAY
    with tempfile.TemporaryDirectory() as scratch:
        path = streams.stored(count)
        watch = [*HEARSAY, "watch"]
        batch = process_cost([*HEARSAY, "moments", "--json", "--window", "5m", path])
        live, start = process_cost(piped(path, count, watch)), process_cost(piped(path, count // 4, watch))
        saving = process_cost(piped(path, count, [*watch, "--state", Path(scratch, "state.json")]))
    memory = f"{live.megabytes:,.0f} MB, and {start.megabytes:,.0f} MB for the first quarter of the stream"
    job, peer = f"`watch`, {count:,} generated posts through a pipe", "Beside `moments`"
    return [
        Row(job, live.seconds, batch.seconds, f"{peer}; {memory}"),
        Row("The same with `--state`", saving.seconds, batch.seconds, f"{peer}; {saving.megabytes:,.0f} MB"),
    ]
