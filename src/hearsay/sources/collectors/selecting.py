"""Which of a platform's posts are kept: those that are asked for and the reactions to them, each version once."""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import polars as pl

from hearsay.errors import InputError
from hearsay.posts.matching import matching
from hearsay.posts.revisions import Revisions
from hearsay.posts.table import REFERENCES
from hearsay.sources import Batch

Held = tuple[str, int | None, str | None, bool | None]  # a stored post's id, updated (microseconds), author_id, context
_EMBEDDED = -1  # the version of a post that came only inside another


def batch_of(posts: pl.DataFrame, cursor: Any = None) -> Batch:
    """Posts chosen from others. Those were never asked for, so they do not count as rejected."""
    count = len(posts) - int(posts["context"].sum())
    return Batch(posts, {"read": count, "kept": count, "duplicates": 0, "rejected": 0, "problems": []}, cursor=cursor)


class Topic:
    """Words as for `--match`, except that a lone #tag must be a tag. With no words, every post is on the topic."""

    def __init__(self, words: str = "", languages: str = "") -> None:
        terms = [term.strip() for term in words.split(",") if term.strip()]
        self._tags = [term[1:].lower() for term in terms if re.fullmatch(r"#\w+", term)]
        self._words = ",".join(term for term in terms if not re.fullmatch(r"#\w+", term))
        self._languages = [code.partition("-")[0] for code in languages.lower().replace(",", " ").split()]
        if not all(re.fullmatch("[a-z]{2,3}", code) for code in self._languages):
            raise InputError(f"lang={languages} is not a language's code. Write lang=en, or lang=en,es for two.")
        self.covers(pl.DataFrame(schema=dict.fromkeys(["id", "text", "lang"], pl.String)))  # refuses empty words now

    def covers(self, posts: pl.DataFrame) -> pl.Series:
        """A post that names no language may be in any."""
        found = pl.repeat(not (self._tags or self._words), len(posts), eager=True)
        if self._words:
            found |= matching(posts.select("id", "text"), self._words)
        if self._tags:
            found |= posts["text"].str.to_lowercase().str.contains(rf"[#＃]({'|'.join(self._tags)})\b").fill_null(False)
        if self._languages:
            found &= posts["lang"].str.to_lowercase().str.extract(r"^(\w+)").is_in(self._languages).fill_null(True)
        return found


class Collected:
    """The posts and accounts that all the sources have kept, as hashes in a temporary file, so memory stays flat."""

    def __init__(self, held: Iterable[Held] = ()) -> None:
        self._lock = threading.RLock()
        self._versions = sqlite3.connect("", check_same_thread=False)
        self._versions.execute("CREATE TABLE versions (key INTEGER PRIMARY KEY, version INTEGER)")
        for post in held:
            self._remember(*post)

    def __contains__(self, key: str | None) -> bool:
        return self._version(key) is not None

    def select(self, batch: Batch, wanted: pl.Series) -> Batch:
        """The `wanted` rows and the reactions, without what was kept before, and the revisions that concern them.

        What it returns counts as kept from now on, so nothing that can fail may come between this and the `yield`.
        """
        posts = batch.posts
        rows = posts.select("id", pl.col("updated").dt.epoch("us"), "author_id", "context", *REFERENCES).rows()
        reactions = defaultdict(list)  # a reply may claim an earlier time than its parent, so order says nothing
        for place, row in enumerate(rows):
            for key in row[4:]:
                reactions[key].append(place)
        places = {row[0]: place for place, row in enumerate(rows)}
        with self._lock:
            found = [
                place
                for place, (row, is_wanted) in enumerate(zip(rows, wanted, strict=True))
                if not row[3] and (is_wanted or any(key in self for key in (row[0], *row[4:])))
            ]
            is_news = {}
            while found:
                if (place := found.pop()) not in is_news:
                    row = rows[place]
                    is_news[place] = self._remember(*row[:4])
                    found += reactions[row[0]]
                    found += [places[key] for key in row[4:] if key in places and rows[places[key]][3]]  # embedded
            posts_gone, accounts_gone = (
                {key: word for key, word in said.items() if key in self}
                for said in (batch.revisions.posts, batch.revisions.accounts)
            )
        posts = posts.filter(pl.Series([is_news.get(place, False) for place in range(len(rows))], dtype=pl.Boolean))
        return replace(batch_of(posts), revisions=Revisions(posts_gone, accounts_gone))

    def _remember(self, post: str, updated: int | None, account: str | None, context: bool | None) -> bool:
        """Whether this version is news."""
        version, before = _EMBEDDED if context else updated or 0, self._version(post)
        if before is not None and version <= before:
            return False
        rows = [(hash(post), version), *[(hash(account), 0)] * bool(account)]
        self._versions.executemany("INSERT OR REPLACE INTO versions VALUES (?, ?)", rows)
        return True

    def _version(self, key: str | None) -> int | None:
        if key is None:
            return None
        with self._lock:
            row = self._versions.execute("SELECT version FROM versions WHERE key = ?", (hash(key),)).fetchone()
        return row and row[0]
