"""Search with its watchlist, the log, statements and places."""

from starlette.responses import Response

from hearsay.desk.store import lists, log, search
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.desk.store.posts import SHOWN_AUTHOR
from hearsay.desk.web.visit import LARGEST_NUMBER, Visit
from hearsay.posts.table import spell_time
from hearsay.report import maps

MATCHES, STORIES = 200, 20  # on a page of results, at most
ENTRIES = 100


def show_search(visit: Visit) -> Response:
    """The latest posts that match, under their stories. With `id`, each story can be merged into that one."""
    typed, below = visit.text("q"), visit.number("below", LARGEST_NUMBER)
    with visit.desk.store.reading() as db:
        latest = search.matches(db, typed, 0, below, MATCHES + 1) if typed else []
        found = _one_page(db, latest)
        noted = search.matches(db, typed, -LARGEST_NUMBER, 0, ENTRIES) if typed and below == LARGEST_NUMBER else []
        return visit.page(
            "search.html",
            db,
            typed=typed,
            count=len(found),
            groups=_by_story(db, found),
            older=found[-1]["key"] if len(found) < len(latest) else None,
            entries=_with_stories(db, log.numbered(db, [-row["key"] for row in noted])),
            watched=log.standing(db, "watch"),
            into=lists.read(db, [visit.story(db)])[0] if visit.text("id") else None,
        )


def show_log(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        entries = log.latest(db, visit.number("below", LARGEST_NUMBER), ENTRIES)
        older = entries[-1]["number"] if len(entries) == ENTRIES else None
        return visit.page("log.html", db, entries=_with_stories(db, entries), older=older)


def show_places(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        return visit.page("places.html", db, spots=maps.tally(lists.places(db)), most=lists.FEW)


def show_statements(visit: Visit) -> Response:
    with visit.desk.store.reading() as db:
        statements = [
            entry | {"stories": lists.read(db, lists.quoting(db, log.statement_id(entry), 5))}
            for entry in reversed(log.standing(db, "statement"))
        ]
        return visit.page("statements.html", db, statements=statements)


def _one_page(db: Connection, found: list[Row]) -> list[Row]:
    keys = [row["key"] for row in found]
    story_of, stories = dict(db.run(f"SELECT post, story FROM placements WHERE post {AMONG}", keys)), set()
    for place, key in enumerate(keys):
        stories.add(story_of.get(key))
        if len(stories) > STORIES:
            return found[:place]
    return found[:MATCHES]


def _by_story(db: Connection, found: list[Row]) -> list[Row]:
    """The stories with most matches come first. Copies of a post are shown once."""
    posts = db.rows(
        f"SELECT number, id, nullif(event, '') AS event, posts.time, {SHOWN_AUTHOR} AS author, story "
        f"FROM posts LEFT JOIN placements ON post = number WHERE number {AMONG} ORDER BY number",
        [row["key"] for row in found],
    )
    marked = {row["key"]: row["marked"] for row in found}
    groups: dict[int | None, list[Row]] = {}
    for post in posts:
        groups.setdefault(post["story"], []).append(
            post | {"marked": marked[post["number"]], "time": spell_time(post["time"])}
        )
    stories = {story["number"]: story for story in lists.read(db, [story for story in groups if story is not None])}
    return [
        {"story": stories.get(story), "matches": len(own), "posts": [*{post["marked"]: post for post in own}.values()]}
        for story, own in sorted(groups.items(), key=lambda group: (-len(group[1]), -group[1][-1]["number"]))
    ]


def _with_stories(db: Connection, entries: list[Row]) -> list[Row]:
    stories = lists.of_entries(db, entries)
    return [entry | {"about": stories.get(entry["story"])} for entry in entries]
