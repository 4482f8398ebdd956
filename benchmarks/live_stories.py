"""How near a stream's stories, updated window by window, come to those that `verify` makes of all its posts."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from benchmarks.tables import Cells
from hearsay import params as settings
from hearsay import sample
from hearsay.analysis import verify_posts
from hearsay.evaluation.measures import b_cubed
from hearsay.folder import Folder
from hearsay.live.stories import LiveStories
from hearsay.params import Params
from hearsay.result import Story
from hearsay.scoring.champion import Champion, load_champion
from hearsay.sources import read
from hearsay.stories.layout import numbered

TOP = 20
KEPT = 0.98  # of the posts, in the batch that shows how much a batch's own stories move


class Agreement(NamedTuple):
    stream: str
    b_cubed: float
    top: int
    note: str = ""

    def cells(self) -> Cells:
        figures = {"B-cubed F1": f"{self.b_cubed:.2f}", f"Of the first {TOP}": str(self.top)}
        return {"Stories": self.stream, **figures, "Notes": self.note}


def measure(quick: bool) -> list[Agreement]:
    folder, params = Folder(Path()), settings.load()
    champion = load_champion(folder, params)
    if quick:
        return compare("Sample", sample.posts().filter(event=pl.col("event").first()), "1h", champion, params)
    sydney = read(folder.data / "pheme.jsonl").posts.filter(event="sydneysiege")
    boston = read(folder.data / "crisislex-boston.jsonl").posts
    return [*compare("Boston", boston, "30m", champion, params), *compare("Sydney", sydney, "15m", champion, params)]


def compare(name: str, posts: pl.DataFrame, window: str, champion: Champion, params: Params) -> list[Agreement]:
    whole = verify_posts(posts, champion, params)["stories"]
    fewer = verify_posts(posts.sort("time").head(int(KEPT * len(posts))), champion, params)["stories"]
    live, stories, ended = LiveStories(champion, params), dict[str, Story](), 0
    for _, batch in posts.sort("time").group_by(pl.col("time").dt.truncate(window), maintain_order=True):
        for update in live.update(batch):
            for gone in (*update.changes.merged, *update.changes.removed):
                del stories[gone]
                ended += 1
            stories |= {story["id"]: story for story in update.stories}
    note = f"{len(stories):,} stories against {len(whole):,}; {ended:,} ids merged away"
    return [
        Agreement(f"{name}, updated every {window}", *agreement(list(stories.values()), whole), note),
        Agreement(f"{name}, one batch without the last {1 - KEPT:.0%}", *agreement(fewer, whole)),
    ]


def agreement(stories: list[Story], whole: list[Story]) -> tuple[float, int]:
    """B-cubed over threads, and how many of `whole`'s first stories have half their threads in the first here."""
    ours, theirs = ({thread: story["id"] for story in each for thread in story["threads"]} for each in (stories, whole))
    shared = sorted(ours.keys() & theirs.keys())
    first = {thread for story in sorted(stories, key=lambda s: -s["priority"])[:TOP] for thread in story["threads"]}
    found = sum(2 * len(first.intersection(story["threads"])) >= len(story["threads"]) for story in whole[:TOP])
    return b_cubed(numbered(map(ours.get, shared)), numbered(map(theirs.get, shared))), found
