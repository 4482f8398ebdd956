"""Decisions, and the whole log, as CSV that a spreadsheet reads as text."""

import csv
import io
from collections.abc import Iterable, Sequence

from starlette.responses import Response

from hearsay.desk.store import lists, log
from hearsay.desk.web.visit import LARGEST_NUMBER, Visit
from hearsay.posts.table import spell_time
from hearsay.report.sheet import guarded, id_cell

DECISION = ("event", "headline", "status", "decided_by", "decided", "owner", "note", "first_seen", "reach", "model")


def decisions(visit: Visit) -> Response:
    """A row for each story in the log, as it now stands."""
    with visit.desk.store.reading() as db:
        stories = lists.read(db, db.column("SELECT number FROM stories WHERE pinned AND merged_into IS NULL"))
    rows = ([id_cell(story["id"]), *(story[name] for name in DECISION)] for story in stories)
    return _download("decisions.csv", ["story", *DECISION], rows)


def whole_log(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        entries = log.latest(db, LARGEST_NUMBER, -1)[::-1]
        stories = lists.of_entries(db, entries)
    about = {number: [id_cell(story["id"]), story["event"], story["headline"]] for number, story in stories.items()}
    rows = (
        [
            *(entry["number"], spell_time(int(entry["time"])), entry["who"], entry["action"]),
            id_cell(entry["value"]) if entry["action"] in ("merge", "split", "reject") else entry["value"],
            *(entry["details"].get("publisher"), entry["details"].get("url"), entry["undone"]),
            *about.get(entry["story"], [None] * 3),
        ]
        for entry in entries
    )
    header = ["entry", "time", "who", "action", "value", "publisher", "url", "undone_by", "story", "event", "headline"]
    return _download("log.csv", header, rows)


def _download(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    sheet = io.StringIO()
    cells = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows([header, *cells])
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(sheet.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")
