"""The report: one HTML file that needs nothing else.

Stories, moments and the closing section are plain HTML, so they read in a mail preview that runs no script. Threads
are most of the bytes, so they travel compressed and the page's script draws them.
"""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import polars as pl
from markupsafe import Markup

from hearsay import sample
from hearsay.durations import seconds
from hearsay.report import accuracy, trees, wording
from hearsay.report.reactions import Reactions
from hearsay.report.timeline import charts
from hearsay.result import Story

if TYPE_CHECKING:
    from hearsay.analysis import Analysis

TEMPLATES = Path(__file__).with_name("templates")
# In bytes. The page passes as a mail attachment whatever the input, and threads take what the other parts leave.
LARGEST_PAGE = 4_900_000
STORIES_BUDGET = 1_000_000
CHARTS_BUDGET = 300_000
EPISODES_BUDGET = 700_000


def render(analysis: "Analysis") -> str:
    result, environment = analysis.result, _environment()
    timelines = charts(analysis.timeline, result)
    events = {chart.event: number for number, chart in enumerate(timelines)}
    for thread in result["threads"]:
        events.setdefault(thread["event"], len(events))
    environment.globals.update(events=events)
    parts: Any = environment.get_template("parts.html").module

    reactions = Reactions(analysis.threaded, result["threads"])
    stories, chances = result["stories"], wording.rumour_chances(result)
    cards = _within(
        STORIES_BUDGET,
        _by_turns(stories),
        lambda rank: parts.story(stories[rank], rank + 1, chances[rank], reactions.of(stories[rank])),
    )
    ranks = {(stories[rank]["event"], stories[rank]["id"]): rank + 1 for rank in cards}
    marks = sorted((mark for chart in timelines for mark in chart.marks), key=lambda mark: mark.size_rank)
    fitted = _within(EPISODES_BUDGET, range(len(marks)), lambda place: parts.episode(marks[place], ranks))
    episodes = {marks[place].anchor: html for place, html in fitted.items()}
    timelines = [chart._replace(marks=[mark for mark in chart.marks if mark.anchor in episodes]) for chart in timelines]
    drawn = _within(CHARTS_BUDGET, range(len(timelines)), lambda number: parts.chart(timelines[number], ranks))

    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    shown = {
        "result": result,
        "window": seconds(result["window"]),
        "days": _first_and_last_day(analysis.timeline),
        "cards": [cards[rank] for rank in sorted(cards)],
        "verdict_counts": Counter(story["verdict"] for story in stories),
        "timelines": timelines,
        "drawn": drawn,
        "episodes": episodes,
        "params": analysis.params,
        "manifest": analysis.manifest,
        "record": accuracy.track_record(analysis.manifest, result["threads"]),
        "fictional": analysis.threaded["url"].str.starts_with(sample.SITE).any(),
        "style": Markup((TEMPLATES / "page.css").read_text(encoding="utf-8")),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    page = environment.get_template("page.html")
    room = LARGEST_PAGE - len(page.render(shown, pack=trees.EMPTY).encode())
    return page.render(shown, pack=trees.pack(analysis.threaded, result["threads"], events, ranks, room))


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    spellings = ("clipped", "counted", "lasting", "period", "web_link", "when", "without_links")
    environment.filters.update({name: getattr(wording, name) for name in spellings}, number="{:,}".format)
    environment.filters["file_name"] = lambda path: Path(path).name  # a forwarded page does not give away its folders
    environment.globals.update(VERDICTS=wording.VERDICTS, STANCES=wording.STANCES)
    return environment


def _first_and_last_day(timeline: pl.DataFrame) -> list[str]:
    days = timeline["start"].sort().dt.strftime("%-d %b %Y")
    return pl.concat([days.head(1), days.tail(1)]).unique(maintain_order=True).to_list()


def _by_turns(stories: list[Story]) -> list[int]:
    """The stories' places, with events taking turns to give their next by priority and their next by reach.

    Reach matters because it is all there is to go on in a language that the model cannot read.
    """
    listed = pl.DataFrame(stories, schema={"event": pl.String, "reach": pl.Int64}).with_row_index("place")
    turn = pl.min_horizontal(pl.col("place").rank("ordinal"), pl.col("reach").rank("ordinal", descending=True))
    return listed.sort(turn.over("event"), "place")["place"].to_list()


def _within(budget: int, places: Iterable[int], draw: Callable[[int], str]) -> dict[int, Markup]:
    """The HTML of each place in turn, until the next would pass the budget."""
    drawn = {}
    for place in places:
        html = "\n".join(line.lstrip(" ") for line in draw(place).split("\n"))
        budget -= len(html.encode())
        if budget < 0:
            break
        drawn[place] = Markup(html)
    return drawn
