"""`hearsay moments` as a whole process: beside pandas with networkx, at ten times the size, and at start-up."""

import json
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.timing import Cost, Row, best_of, process_cost

MOMENTS = [sys.executable, "-m", "hearsay", "moments", "--json"]
PAPER = ["--detector", "every", "--ranker", "textrank"]
PHEME = Path("data/pheme.jsonl")


def measure(quick: bool) -> list[Row]:
    count = 50_000 if quick else 2_000_000
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "posts.jsonl")
        rows = [start_up(_generate(1_000, path))]
        rows.append(beside_peer(f"{count:,} generated posts", _generate(count, path), minutes=1))
        rows.append(defaults(f"{count:,} generated posts", path, rows[-1].ours))
        rows.append(scaled(f"{10 * count:,} generated posts", _generate(10 * count, path), rows[-2].ours))
        if not quick and PHEME.is_file():
            pl.read_ndjson(PHEME, schema=dict.fromkeys(["id", "time", "text"], pl.String)).write_ndjson(path)
            rows.append(beside_peer("PHEME's posts", path, minutes=60))
    return rows


def start_up(path: Path) -> Row:
    ours = best_of(lambda: process_cost([*MOMENTS, path]), 10)
    peer = best_of(lambda: process_cost([sys.executable, "-c", "import polars"]), 10)
    return Row("`hearsay moments`, 1,000 posts", ours, peer, "0.25x", "the peer is `import polars`")


def beside_peer(name: str, path: Path, minutes: int) -> Row:
    ours, our_summaries = _run([*MOMENTS, *PAPER, "--window", f"{minutes}m", path])
    peer, summaries = _run([sys.executable, "-m", "benchmarks.word_graph", path, f"{minutes}min"])
    same = sum(our_summaries.get(start) == ids for start, ids in summaries.items())
    note = (
        f"{ours.megabytes:,.0f} MB against {peer.megabytes:,.0f} MB; "
        f"the same top ten in {same:,} of {len(summaries):,} windows"
    )
    return Row(f"`hearsay moments`, every and textrank, {name}", ours.seconds, peer.seconds, "20x, 2 GB", note)


def defaults(name: str, path: Path, paper_seconds: float) -> Row:
    cost, summaries = _run([*MOMENTS, path])
    note = f"the peer is every and textrank; {cost.megabytes:,.0f} MB; {len(summaries)} moments"
    return Row(f"`hearsay moments`, the defaults, {name}", cost.seconds, paper_seconds, "0.5x", note)


def scaled(name: str, path: Path, tenth_seconds: float) -> Row:
    cost = process_cost([*MOMENTS, *PAPER, "--window", "1m", path])
    note = f"the peer is ten runs on a tenth of them; {cost.megabytes:,.0f} MB for {path.stat().st_size >> 20:,} MB"
    return Row(f"`hearsay moments`, every and textrank, {name}", cost.seconds, 10 * tenth_seconds, "0.83x", note)


def _generate(count: int, path: Path) -> Path:
    """In a process of its own, since a child's peak memory is counted from its parent's."""
    process_cost([sys.executable, "-m", "benchmarks.streams", str(count), path])
    return path


def _run(command: list[str | Path]) -> tuple[Cost, dict[str, list[str]]]:
    """The cost, and the ids in each window's summary."""
    with tempfile.NamedTemporaryFile() as output:
        cost = process_cost(["sh", "-c", 'exec "$@" > "$0"', output.name, *command])
        moments = json.load(output)["moments"]
    return cost, {moment["start"]: [line["id"] for line in moment["summary"]] for moment in moments}
