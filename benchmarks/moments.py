"""`hearsay moments` as a whole process: beside pandas with networkx, with the defaults, and at ten times the size."""

import json
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks import streams
from benchmarks.tables import Row
from benchmarks.timing import HEARSAY, Command, Cost, process_cost

MOMENTS = [*HEARSAY, "moments", "--json"]
PAPER = ["--detector", "every", "--ranker", "textrank"]
PHEME = Path("data/pheme.jsonl")


def measure(quick: bool) -> list[Row]:
    count = 50_000 if quick else streams.POSTS_A_DAY
    name = f"{count:,} generated posts"
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "posts.jsonl")
        paper = beside_peer(name, streams.stored(count), minutes=1)
        rows = [paper, defaults(name, streams.stored(count), paper.ours), tenfold(count, path, paper.ours)]
        if not quick and PHEME.is_file():
            pl.read_ndjson(PHEME, schema=dict.fromkeys(["id", "time", "text"], pl.String)).write_ndjson(path)
            paper = beside_peer("PHEME's posts", path, minutes=60)
            rows += [paper, defaults("PHEME's posts", path, paper.ours)]
    return rows


def beside_peer(name: str, path: Path, minutes: int) -> Row:
    ours, our_summaries = _run([*MOMENTS, *PAPER, "--window", f"{minutes}m", path])
    peer, summaries = _run([sys.executable, "-m", "benchmarks.word_graph", path, f"{minutes}min"])
    same = sum(our_summaries.get(start) == ids for start, ids in summaries.items())
    note = (
        f"The peer is pandas and networkx. {ours.megabytes:,.0f} MB against {peer.megabytes:,.0f} MB; "
        f"the same top ten in {same:,} of {len(summaries):,} windows"
    )
    return Row(f"`moments`, `every` and `textrank`, {name}", ours.seconds, peer.seconds, note)


def defaults(name: str, path: Path, paper_seconds: float) -> Row:
    cost, summaries = _run([*MOMENTS, path])
    note = f"Beside the row above. {cost.megabytes:,.0f} MB; {len(summaries):,} moments"
    return Row(f"The defaults, {name}", cost.seconds, paper_seconds, note)


def tenfold(count: int, path: Path, tenth_seconds: float) -> Row:
    cost = process_cost([*MOMENTS, *PAPER, "--window", "1m", streams.write_days(count, 10, path)])
    note = f"Beside ten times the first row. {cost.megabytes:,.0f} MB for a file of {path.stat().st_size >> 20:,} MB"
    return Row(f"The first row's posts on ten days, {10 * count:,} in all", cost.seconds, 10 * tenth_seconds, note)


def _run(command: Command) -> tuple[Cost, dict[str, list[str]]]:
    """The cost, and the ids in each window's summary."""
    with tempfile.NamedTemporaryFile() as output:
        cost = process_cost(["sh", "-c", 'exec "$@" > "$0"', output.name, *command])
        moments = json.load(output)["moments"]
    return cost, {moment["start"]: [line["id"] for line in moment["summary"]] for moment in moments}
