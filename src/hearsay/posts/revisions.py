"""What a platform says of posts after they are written: that they are gone, or that an edit has an id of its own."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Annotated

import msgspec
import polars as pl

from hearsay.posts.table import REFERENCES

FOREVER = 2**62  # the time of a deletion that has none, in microseconds like the others
Said = tuple[Annotated[int, msgspec.Meta(ge=-FOREVER, le=FOREVER)], bool]


class Revisions(msgspec.Struct, forbid_unknown_fields=True):
    """It is plain JSON, and holds ids and times but no text.

    `posts` and `accounts` say when each was last removed or restored, and whether it is gone. A post that turned
    private is gone too. `places` has the posts and accounts whose coordinates were withdrawn. `first_ids` gives the
    post's id for the id of one of its edits.
    """

    posts: dict[str, Said] = {}
    accounts: dict[str, Said] = {}
    places: dict[str, Said] = {}
    first_ids: dict[str, str] = {}

    def __bool__(self) -> bool:
        return any(msgspec.structs.astuple(self))

    def record(self, kind: str, key: str, time: int = FOREVER, gone: bool = True) -> None:
        """The platform's latest word stands, in whatever order its words arrive."""
        known = getattr(self, kind)
        for name in dict.fromkeys([key, self.first_ids.get(key, key)]):
            if name not in known or known[name][0] <= time:
                known.pop(name, None)
                known[name] = time, gone

    def rename(self, edit: str, first: str) -> None:
        """What is said of an edit is said of its post."""
        self.first_ids[edit] = first
        if edit in self.posts:
            self.record("posts", first, *self.posts[edit])

    def update(self, later: "Revisions", most: int | None = None) -> None:
        """Take in another batch's. With `most`, only so many of each kind are remembered, the newest."""
        for edit, first in later.first_ids.items():
            self.rename(edit, first)
        for kind in ("posts", "accounts", "places"):
            for key, (time, gone) in getattr(later, kind).items():
                self.record(kind, key, time, gone)
        for known in msgspec.structs.astuple(self) if most is not None else ():
            for key in list(islice(known, max(0, len(known) - (most or 0)))):
                del known[key]

    def apply(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The posts that are not gone, with no withdrawn coordinates, and naming edited posts by their first ids."""
        if not self:
            return posts
        posts = posts.filter(~self.removes(posts))
        for name in {"id", *REFERENCES} & {*posts.columns}:
            if edits := _among(self.first_ids, posts, [name]):
                posts = posts.with_columns(pl.col(name).replace({edit: self.first_ids[edit] for edit in edits}))
        if withdrawn := _among(self.places, posts, ["id", "author_id"]):
            placed = ~_names_any(posts, ["id", "author_id"], withdrawn)
            posts = posts.with_columns(pl.when(placed).then(pl.col("^(lat|lon)$")))
        return posts

    def removes(self, posts: pl.DataFrame) -> pl.Series:
        """Which rows are gone. A repost would show the deleted words again, so it goes too.

        A row that was `updated` after the deletion is a post that was written again, or a repost of that, and stays.
        """
        named = _among(self.posts, posts, ["id", "repost_of"])
        times = {key: self.posts[key][0] for key in named if self.posts[key][1]}
        closed = [key for key in _among(self.accounts, posts, ["author_id"]) if self.accounts[key][1]]
        gone = _names_any(posts, ["author_id"], closed)
        times |= dict.fromkeys(posts["id"].filter(gone), FOREVER)
        updated = posts["updated"].dt.epoch("us").fill_null(0) if "updated" in posts.columns else 0
        for name in {"id", "repost_of"} & {*posts.columns} if times else ():
            until = posts[name].replace_strict(times, default=None, return_dtype=pl.Int64)
            gone |= (until >= updated).fill_null(False)
        return gone


def _among(keys: Collection[str], posts: pl.DataFrame, names: Iterable[str]) -> Collection[str]:
    """Those keys that the columns may hold, at a cost that follows the smaller of the two."""
    if len(keys) <= len(posts):
        return keys
    return {key for name in names if name in posts.columns for key in posts[name].to_list() if key in keys}


def _names_any(posts: pl.DataFrame, names: Iterable[str], keys: Collection[str]) -> pl.Series:
    found, wanted = pl.repeat(False, len(posts), eager=True), pl.Series(list(keys), dtype=pl.String).implode()
    for name in {*names} & {*posts.columns} if keys else ():
        found |= posts[name].is_in(wanted).fill_null(False)
    return found
