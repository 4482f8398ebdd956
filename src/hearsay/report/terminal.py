"""A result as tables for a person at a terminal.

Every column but the last has a fixed width, so nothing is measured: ten thousand moments print as fast as JSON, and
wide or right-to-left text cannot push a column out of line. No library reads the text, so no markup in it has effect.
"""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo
from typing import Any

from hearsay.durations import seconds
from hearsay.report.episodes import group_episodes
from hearsay.report.wording import VERDICTS, clipped, counted, first_checks, period, source_of, when, without_links
from hearsay.result import Check, InputTally, Lookup, Moment, Result, Story

STORIES = 20
EPISODES = 10
PROBLEMS = 5
LONGEST_TEXT = 400
# Control characters, and the marks that reverse the direction of whatever follows them.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Row = tuple[str, str]  # the fixed columns, and the text that follows them
BLANK = ("", "")


def show(result: Result, zone: tzinfo = UTC) -> None:
    """Print whichever parts the result has. Lines are wrapped for a terminal, and left whole for a pipe."""
    _print(_rows(result, zone))


def show_lookup(found: Lookup) -> None:
    verdict = f"{VERDICTS[found['verdict']]}. " if found["basis"] else ""
    _print([("", verdict + found["reason"]), *_checks(found["checks"], "  ", UTC), *(("", n) for n in found["notes"])])


def show_evidence(kept: dict[str, list[dict[str, Any]]]) -> None:
    rows = [(f"{'Fact-checks':>11}  {'Statements':>10}  ", "File")]
    for file in kept["files"]:
        origin = f", from {file['origin']} ({when(file['updated'], UTC)} UTC)" if file["origin"] else ""
        rows.append((f"{file['fact_checks']:>11,}  {file['statements']:>10,}  ", file["name"] + origin))
        rows += [(" " * len(rows[0][0]), note) for note in file["notes"]]
    _print(rows if kept["files"] else [("", "There is no evidence yet. Add some with `hearsay evidence add`.")])


def _print(rows: Iterable[Row]) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    print("\n".join(_line(row, width) for row in rows))


def _line(row: Row, width: int | None) -> str:
    columns, text = row[0], UNPRINTABLE.sub("\ufffd", clipped(row[1], LONGEST_TEXT))
    if width is None or len(columns) + len(text) <= width or text.startswith("http"):  # an address must stay whole
        return (columns + text).rstrip()
    return columns + f"\n{' ' * len(columns)}".join(textwrap.wrap(text, max(width - len(columns), 30)))


def _rows(result: Result, zone: tzinfo) -> Iterator[Row]:
    if left := result.get("threads_left"):
        yield (
            "",
            f"Not everything was scored: the budget under `analysis` in params.yaml left {counted(left, 'thread')}.",
        )
    if "stories" in result:
        yield from _stories(result["stories"], zone)
        if result.get("moments"):
            yield from _largest_episodes(result["moments"], zone)
    else:
        for moment in [*result.get("moments", []), *result.get("overall", [])]:
            yield from _moment(moment, zone)
    if "moments" in result:
        windows = " and ".join(sorted({result["window"], *result.get("windows", {}).values()}, key=seconds))
        yield "", f"Found {counted(len(result['moments']), 'moment')} in windows of {windows}. Times are in {zone}."
    if "model" in result:
        yield "", f"Scored {counted(len(result['threads']), 'thread')}. Model: {result['model']}."
    if "input" in result:
        yield from _tally(result["input"])


def _stories(stories: list[Story], zone: tzinfo) -> Iterator[Row]:
    several_events = len({story["event"] for story in stories}) > 1
    some = f"{STORIES} of {len(stories):,} stories (--json has them all)"
    yield "", f"Check first: {some if len(stories) > STORIES else counted(len(stories), 'story', 'stories')}"
    yield f"{'Priority':>8}  {'Reach':>7}  ", "Story"
    for story in stories[:STORIES]:
        columns = f"{story['priority']:>8.2f}  {story['reach']:>7,}  "
        yield columns, without_links(story["headline"])
        if story["verdict"] != "undecided":
            yield " " * len(columns), f"{VERDICTS[story['verdict']]}. {story['reason']}"
        yield from _checks(first_checks(story.get("checks", [])), " " * len(columns), zone)
        facts = [
            f"{_named(story['event']) if several_events else ''}First seen {when(story['first_seen'], zone)}",
            *(["Known only from its denials"] if story.get("only_denied") else []),
            *story.get("signals", []),
        ]
        yield " " * len(columns), f"({' '.join(fact.rstrip('.') + '.' for fact in facts)})"
    yield BLANK


def _checks(checks: list[Check], indent: str, zone: tzinfo) -> Iterator[Row]:
    for check in checks:
        rating = f", rated “{clipped(check['rating'], 120)}”" if check["rating"] else ""
        yield indent, f"{source_of(check, zone)}: “{clipped(without_links(check['text']), 200)}”{rating}"
        if check["url"]:
            yield indent + "  ", check["url"]


def _largest_episodes(moments: list[Moment], zone: tzinfo) -> Iterator[Row]:
    episodes = group_episodes(moments)
    several_events = len({episode.event for episode in episodes}) > 1
    largest = sorted(episodes, key=lambda episode: -episode.posts)[:EPISODES]
    some = f"the largest {EPISODES} of " if len(episodes) > EPISODES else ""
    yield "", f"What happened: {some}{counted(len(episodes), 'episode')}"
    yield f"{'Start':>18}  {'Posts':>11}  ", "What was said"
    for episode in sorted(largest, key=lambda episode: episode.start):
        event = _named(episode.event) if several_events else ""
        yield f"{when(episode.start, zone):>18}  {episode.posts:>11,}  ", event + without_links(episode.headline)
    yield BLANK


def _moment(moment: Moment, zone: tzinfo) -> Iterator[Row]:
    yield "", f"{_named(moment['event'])}{period(moment['start'], moment['end'], zone)}. {moment['reason']}"
    for line in moment["summary"]:
        yield f"{line['copies']:>7,}x  ", line["text"]
    yield BLANK


def _tally(tally: InputTally) -> Iterator[Row]:
    fates = f"{tally['kept']:,} kept, {counted(tally['duplicates'], 'duplicate')}, {tally['rejected']:,} rejected"
    yield "", f"Read {counted(tally['read'], 'post')}: {fates}."
    for note in tally.get("notes", []):
        yield "  ", note
    for problem in tally["problems"][:PROBLEMS]:
        place = ":".join(str(part) for part in (problem["file"], problem["line"]) if part is not None)
        yield "  ", f"{place}: {problem['reason']}" if place else problem["reason"]
    if len(tally["problems"]) > PROBLEMS:
        yield "  ", "--json lists more problems."


def _named(event: str | None) -> str:
    return f"{clipped(event, 60)}: " if event else ""
