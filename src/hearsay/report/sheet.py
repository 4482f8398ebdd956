"""The stories as a CSV for a newsroom to label. `sources.labels` reads it back."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, tzinfo
from urllib.parse import quote

from hearsay.posts.text import CELL_START, FORMULA
from hearsay.report.wording import clipped, first_checks, local, source_of
from hearsay.result import Story
from hearsay.sources.labels import LABELS, Finding

COLUMNS = ("story", "event", "headline", "first_seen", "reach", "priority", "verdict", "reason", "threads")
LONGEST_CELL = 32_767  # Excel's limit
LONGEST_TEXT = 1_000
_NO_LETTERS = re.compile(r"[\d\W]+")  # Excel rewrites such an event as a date or a number


def render(stories: list[Story], findings: Sequence[Finding] = (), zone: tzinfo = UTC) -> bytes:
    """A finding stays with the threads that it was typed for, so a story takes a row for each different one."""
    typed = list(dict.fromkeys([*LABELS, *(name for finding in findings for name in finding.cells)]))
    by_thread = defaultdict(list)
    for finding in findings:
        by_thread[finding.thread].append(finding)
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    writer.writerow([*COLUMNS, *map(guarded, typed)])
    for story in stories:
        first_seen = local(story["first_seen"], zone).isoformat().replace("+00:00", "Z")
        about = [_text(story["event"]), _text(story["headline"]), first_seen, story["reach"]]
        judged = [f"{story['priority']:.3f}", story["verdict"], _text(_reason(story))]
        groups = defaultdict(list)
        for thread in story["threads"]:
            cells = _latest(by_thread.get(thread, []), story["event"])
            groups[tuple(guarded(cells.get(name, "")) for name in typed)].append(thread)
        # A label on any row with a story's id is read as the story's, so only one group may have it.
        for place, found in enumerate(sorted(groups, key=lambda found: (not any(found), -len(groups[found])))):
            key = "" if place else id_cell(story["id"])
            writer.writerows([key, *about, *judged, threads, *found] for threads in _cells(groups[found]))
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a legacy encoding


def _reason(story: Story) -> str:
    """With the words and the address of each check, since a cell is often copied out alone."""
    said = [story["reason"]]
    for check in first_checks(story.get("checks", [])):
        rating = f", rated “{clipped(check['rating'], 60)}”" if check["rating"] else ""
        said.append(f"{source_of(check)}: “{clipped(check['text'], 200)}”{rating} {check['url'] or ''}")
    return " ".join(said)


def _latest(findings: list[Finding], event: str | None) -> dict[str, str]:
    """The last that was typed in each column. The two labels go together, or they could contradict each other."""
    cells: dict[str, str] = {}
    for finding in findings:
        if finding.event == (clipped(event, LONGEST_TEXT) or None) or _NO_LETTERS.fullmatch(event or ""):
            if finding.cells.keys() & LABELS:
                cells |= dict.fromkeys(LABELS, "")
            cells |= finding.cells
    return cells


def id_cell(post_id: str) -> str:
    """The prefix stops a spreadsheet from rounding a long id as a number."""
    return "id:" + quote(post_id, safe="")


def _text(text: str | None) -> str:
    return guarded(clipped(text, LONGEST_TEXT))


def guarded(text: str) -> str:
    return text and re.sub(CELL_START + FORMULA, r"\1'\2", text)


def _cells(threads: list[str]) -> Iterator[str]:
    """A story with more threads than a cell can hold continues on further rows."""
    ids = [id_cell(thread) for thread in threads]
    fit = max(1, LONGEST_CELL // (max(map(len, ids)) + 1))
    return (" ".join(ids[first : first + fit]) for first in range(0, len(ids), fit))
