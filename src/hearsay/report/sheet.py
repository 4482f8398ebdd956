"""The stories as a CSV for a newsroom to label. `readers.labels` reads it back."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from urllib.parse import quote

from hearsay.posts.text import CELL_START, FORMULA
from hearsay.report.wording import clipped
from hearsay.result import Story

COLUMNS = ("story", "event", "headline", "first_seen", "reach", "priority", "verdict", "reason", "threads")
LABELS = ("rumour", "veracity")
LONGEST_CELL = 32_767  # Excel's limit
LONGEST_TEXT = 1_000


def render(stories: list[Story]) -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS + LABELS)
    for story in stories:
        about = [_id(story["id"]), _text(story["event"]), _text(story["headline"]), story["first_seen"], story["reach"]]
        judged = [f"{story['priority']:.3f}", story["verdict"], _text(story["reason"])]
        writer.writerows([*about, *judged, threads, "", ""] for threads in _cells(story["threads"]))
    return sheet.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a legacy encoding


def free_path(directory: Path) -> Path:
    """stories.csv, or stories-2.csv and so on where that would overwrite labels that someone has filled in."""
    paths = (directory / ("stories.csv" if number == 1 else f"stories-{number}.csv") for number in count(1))
    return next(path for path in paths if not path.exists() or _is_blank(path.read_bytes()))


def _is_blank(sheet: bytes) -> bool:
    header = render([])
    return sheet.startswith(header) and all(row.endswith(b',"",""') for row in sheet[len(header) :].splitlines())


def _id(post_id: str) -> str:
    """The prefix stops a spreadsheet from rounding a long id as a number."""
    return "id:" + quote(post_id, safe="")


def _text(text: str | None) -> str:
    return re.sub(CELL_START + FORMULA, r"\1'\2", clipped(text, LONGEST_TEXT))


def _cells(threads: list[str]) -> Iterator[str]:
    """A story with more threads than a cell can hold continues on further rows."""
    ids = [_id(thread) for thread in threads]
    fit = max(1, LONGEST_CELL // (max(map(len, ids)) + 1))
    return (" ".join(ids[first : first + fit]) for first in range(0, len(ids), fit))
