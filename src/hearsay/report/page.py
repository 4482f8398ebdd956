"""The report: one HTML file that needs nothing else.

The first stories, the moments and the closing section are plain HTML, so they read in a mail preview that runs no
script. The other stories and the threads are most of the bytes, so they travel compressed.
"""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import polars as pl
from markupsafe import Markup

from hearsay import sample
from hearsay.durations import seconds
from hearsay.places.listing import place_key
from hearsay.report import accuracy, maps, packing
from hearsay.report.reactions import Reactions
from hearsay.report.templating import TEMPLATES, environment
from hearsay.report.timeline import charts
from hearsay.report.trees import packed_threads
from hearsay.report.wording import local
from hearsay.result import Story

if TYPE_CHECKING:
    from hearsay.analysis import Analysis

# In bytes. The page passes as a mail attachment whatever the input, and the packs take what the plain parts leave.
LARGEST_PAGE = 4_900_000
PLAIN_STORIES_BUDGET = 200_000
CHARTS_BUDGET = 300_000
EPISODES_BUDGET = 700_000
MAPS_BUDGET = 400_000
LISTED_PLACES = 300  # in the filter. A story's own links reach the others


def render(analysis: "Analysis", zone: tzinfo = UTC, sheet_digest: str = "") -> str:
    result, stories = analysis.result, analysis.result["stories"]
    timelines = charts(analysis.timeline, result, zone)
    named = dict.fromkeys([*(chart.event for chart in timelines), *(story["event"] for story in stories)])
    events = {event: number for number, event in enumerate(named)}
    ranks = {(story["event"], story["id"]): rank for rank, story in enumerate(stories, 1)}
    templates = environment(zone, partial(_link, len(events) > 1))
    parts: Any = templates.get_template("report_parts.html").module
    timeline: Any = templates.get_template("timeline.html").module

    reactions, places = Reactions(analysis.threaded, result["threads"]), _by_turns(stories)

    def card(place: int) -> str:
        story = stories[place]
        keys = [(story["event"], other) for other in dict[str, Any](story).get("related", [])]
        related = [stories[ranks[key] - 1] for key in keys if key in ranks]
        return _unindented(parts.story(story, place + 1, reactions.of(story), related, len(events) > 1))

    def entry(place: int) -> dict[str, object]:
        """What the script filters, orders and finds a story by."""
        story = stories[place]
        facts = {name: dict(story)[name] for name in ("id", "headline", "verdict", "reach", "first_seen", "threads")}
        html = None if place in plain else card(place)
        return facts | {
            "rank": place + 1,
            "event": events[story["event"]],
            "disputed": reactions.dispute(story),
            "places": [place_key(each) for each in story.get("places", [])],
            "html": html,
        }

    plain = dict(enumerate(_within(PLAIN_STORIES_BUDGET, map(card, range(len(stories))))))
    marks = sorted((mark for chart in timelines for mark in chart.marks), key=lambda mark: mark.size_rank)
    fitted = _within(EPISODES_BUDGET, (timeline.episode(mark, ranks) for mark in marks))
    episodes = {mark.anchor: html for mark, html in zip(marks, fitted, strict=False)}
    timelines = [chart._replace(marks=[mark for mark in chart.marks if mark.anchor in episodes]) for chart in timelines]

    named_in = defaultdict(list)
    for story in stories:
        named_in[story["event"]].append(story.get("places", []))
    spots = {event: found for event, listed in named_in.items() if (found := maps.tally(listed))}
    where: Any = templates.get_template("map.html").module
    drawn_maps = _within(MAPS_BUDGET, (where.where(found, event) for event, found in spots.items()))

    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    shown = {
        "result": result,
        "events": events,
        "windows": sorted(map(seconds, {result["window"], *result["windows"].values()})),
        "days": _first_and_last_day(analysis.timeline, zone),
        "cards": plain.values(),
        "verdict_counts": Counter(story["verdict"] for story in stories),
        "timelines": timelines,
        "drawn": list(_within(CHARTS_BUDGET, (timeline.chart(chart, ranks) for chart in timelines))),
        "episodes": episodes,
        "maps": dict(zip(spots, drawn_maps, strict=False)),
        "mapped_events": len(spots),
        "spots": maps.tally(chain.from_iterable(named_in.values()))[:LISTED_PLACES],
        "params": analysis.params,
        "manifest": analysis.manifest,
        "record": accuracy.track_record(analysis.manifest, analysis.threaded),
        "fictional": analysis.threaded["url"].str.starts_with(sample.SITE).any(),
        "sheet_digest": sheet_digest,
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    page, empty = templates.get_template("page.html"), packing.Pack()
    room = LARGEST_PAGE - len(page.render(shown, stories=empty, threads=empty).encode())
    entries = map(entry, chain(plain, (place for place in places if place not in plain)))
    threads = packed_threads(analysis.threaded, result, [stories[place] for place in places], events, zone)
    story_pack, thread_pack = packing.share(room, entries, threads)
    return page.render(shown, stories=story_pack, threads=thread_pack)


def _link(name_event: bool, kind: str, event: str | None, key: str) -> str:
    """An id outlasts a rerun, as a rank would not."""
    return "#" + urlencode({kind: key} | ({"event": event or ""} if name_event else {}), quote_via=quote)


def _first_and_last_day(timeline: pl.DataFrame, zone: tzinfo) -> list[str]:
    starts = timeline["start"].sort()
    days = (local(start, zone) for start in [*starts.head(1), *starts.tail(1)])
    return list(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in days))


def _by_turns(stories: list[Story]) -> list[int]:
    """The stories' places, with events taking turns to give their next by priority and their next by reach."""
    listed = pl.DataFrame(stories, schema={"event": pl.String, "reach": pl.Int64}).with_row_index("place")
    turn = pl.min_horizontal(pl.col("place").rank("ordinal"), pl.col("reach").rank("ordinal", descending=True))
    return listed.sort(turn.over("event"), "place")["place"].to_list()


def _within(budget: int, parts: Iterable[str]) -> Iterator[Markup]:
    """The parts in turn, until the next would pass the budget."""
    for html in map(_unindented, parts):
        budget -= len(html.encode())
        if budget < 0:
            return
        yield Markup(html)


def _unindented(html: str) -> str:
    return "\n".join(line.lstrip(" ") for line in str(html).split("\n"))
