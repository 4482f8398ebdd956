"""Which held posts bear on which, so that a batch is threaded with the few that it needs.

A *link* is an id, or a wording with its author, by which a bare "RT @name:" finds its original. One post *leads* each
link: the post itself, or else its earliest repost, or else the earliest post that names it. A post's place in a
thread depends only on the leaders of the links that it names.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from hearsay.posts.reposts import REPOSTED_NAME, WORDING
from hearsay.posts.table import SCHEMA, unlabelled

HELD = unlabelled(SCHEMA.to_frame()).schema
_ITSELF, _REPOST, _NAMING = range(3)

Link = str | tuple[str, str | None] | tuple[str]  # the last is an account, by which its posts are found
Row = tuple[Any, ...]  # the columns of HELD, as Polars stores them


@dataclass(slots=True)
class Post:
    id: str
    time: int
    text: str | None
    row: Row
    roles: dict[Link, int]  # the lowest leads
    names: tuple[Link, ...]


def to_rows(posts: pl.DataFrame) -> list[Row]:
    return posts.select(pl.col(HELD.names()).to_physical()).rows()


def to_table(rows: list[Row]) -> pl.DataFrame:
    stored = {name: pl.Int64 if kind.is_temporal() else kind for name, kind in HELD.items()}
    return pl.DataFrame(rows, stored, orient="row").cast(HELD)


def to_posts(posts: pl.DataFrame) -> Iterator[Post]:
    columns = posts.select(
        *("id", pl.col("time").to_physical(), "text", "repost_of"),
        *(WORDING.alias("wording"), REPOSTED_NAME.alias("name"), pl.col("author").str.to_lowercase()),
        *("author_id", "parent_id", "thread", "quote_of"),
    )
    for row, (post, time, text, repost_of, wording, name, author, account, *above) in zip(
        to_rows(posts), columns.iter_rows(), strict=True
    ):
        names: list[Link] = [link for link in (*above, repost_of) if link not in (None, post)]
        own: dict[Link, int] = {post: _ITSELF} if account is None else {post: _ITSELF, (account,): _ITSELF}
        if repost_of is not None:
            own = {repost_of: _REPOST, (wording, name): _REPOST} | own
        elif name is not None:
            names += [(wording, name), (wording, None)]
        else:
            own[wording, author] = _ITSELF
        yield Post(post, time, text, row, dict.fromkeys(names, _NAMING) | own, tuple(names))


class Links:
    def __init__(self) -> None:
        self._posts: dict[Link, dict[str, Post]] = {}
        self._leaders: dict[Link, Post] = {}

    def add(self, post: Post) -> None:
        for link in post.roles:
            posts = self._posts.setdefault(link, {})
            posts[post.id] = post
            leader = self._leaders.get(link)
            if len(posts) == 1 or (leader and _rank(post, link) < _rank(leader, link)):
                self._leaders[link] = post

    def remove(self, post: Post) -> None:
        for link in post.roles:
            del self._posts[link][post.id]
            if not self._posts[link]:
                del self._posts[link]
            if self._leaders.get(link) is post:
                del self._leaders[link]

    def leader(self, link: Link) -> Post:
        if link not in self._leaders:
            self._leaders[link] = min(self._posts[link].values(), key=lambda post: _rank(post, link))
        return self._leaders[link]

    def led_by(self, post: Post) -> list[Link]:
        return [link for link in post.roles if self.leader(link) is post]

    def holding(self, link: Link) -> Iterable[Post]:
        return self._posts.get(link, {}).values()


def _rank(post: Post, link: Link) -> tuple[int, int, str]:
    return post.roles[link], post.time, post.id
