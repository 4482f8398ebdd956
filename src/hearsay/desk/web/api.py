"""The calls for other programs."""

from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType
from starlette.responses import Response

from hearsay.desk.store import lists, log, posts
from hearsay.desk.store.database import Connection, Row
from hearsay.desk.web.visit import Visit
from hearsay.errors import InputError
from hearsay.service.answers import ENDPOINTS
from hearsay.service.refusals import reply
from hearsay.sources import Batch

PAGE, LARGEST_PAGE = 100, 1_000
PATIENCE = 5  # seconds for which a reader waits for the stories of what is already stored


class Change(msgspec.Struct, forbid_unknown_fields=True):
    status: str | UnsetType = UNSET
    owner: str | UnsetType | None = UNSET
    note: str | UnsetType | None = UNSET
    claim: str | UnsetType | None = UNSET
    by: Annotated[str, Meta(min_length=1, max_length=log.LONGEST["owner"])] = "a program"


def add_posts(visit: Visit, body: bytes) -> Response:
    question = ENDPOINTS["/verify"].read(body, visit.desk.params)
    tips = question.posts.with_columns(author_is_name=True, author_verified=None, author_followers=None)
    with visit.desk.store.writing() as db:
        new = posts.add(db, posts.TIP_LINE, Batch(tips, question.tally, revisions=question.revisions))
    return reply({"input": question.tally, "new": new})


def list_stories(visit: Visit) -> Response:
    most, skipped, status = visit.number("limit", PAGE), visit.number("offset"), visit.text("status") or None
    if not 0 < most <= LARGEST_PAGE:
        raise InputError(f"limit must be from 1 to {LARGEST_PAGE:,}.")
    if status is not None:
        log.check_status(status)
    visit.desk.catch_up(PATIENCE)
    with visit.desk.store.reading() as db:
        if place := visit.text("place"):
            numbers = lists.at_place(db, place, most + 1, skipped, status)
        else:
            numbers = lists.by_priority(db, most + 1, skipped, status)
        stories = _in_full(db, numbers[:most])
    following = visit.here(offset=skipped + most) if len(numbers) > most else None
    return reply({"stories": stories, "next": following, "waiting": visit.desk.waiting()})


def get_story(visit: Visit) -> Response:
    visit.desk.catch_up(PATIENCE)
    with visit.desk.store.reading() as db:
        return reply(_in_full(db, [_named(visit, db)])[0])


def change_story(visit: Visit, body: bytes) -> Response:
    try:
        change = msgspec.json.decode(body, type=Change)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f'The body must be JSON such as {{"status": "false"}}: {str(error)[:200]}.') from None
    fields = {name: value for name in log.FIELDS if (value := getattr(change, name)) is not UNSET}
    with visit.desk.store.writing() as db:
        story = _named(visit, db)
        log.set_fields(db, story, visit.name or change.by, fields)
        changed = _in_full(db, [story])[0]
    return reply(changed)


def _named(visit: Visit, db: Connection) -> int:
    return lists.find(db, visit.request.path_params["id"], visit.given.get("event"))


def _in_full(db: Connection, numbers: list[int]) -> list[Row]:
    stories = [lists.with_threads(db, story) for story in lists.read(db, numbers)]
    return [{name: value for name, value in story.items() if name != "number"} for story in stories]
