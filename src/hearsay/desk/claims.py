"""Which posts a decision covers. The model's story can mix claims, and a status must not pass from one to another."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np
import polars as pl

from hearsay.desk.store import lists, log
from hearsay.desk.store.database import AMONG, Connection, Row
from hearsay.errors import HearsayError
from hearsay.evidence.checker import Checker
from hearsay.evidence.denials import affirmed, debunks, is_denial
from hearsay.evidence.entries import Entry
from hearsay.evidence.matching import Claim
from hearsay.evidence.pairs import CONTRADICTS
from hearsay.evidence.wording import language
from hearsay.posts.text import copy_key, plain

CLOSED = ("true", "false", "not_rumour", "ignored")  # after which nobody is looking at what joins a story
CONTRADICTION = 0.8  # the chance from which a post says something else
READ_THREADS = 300  # the largest of a story that has just been decided
HEADLINES, HEADLINE_SECONDS = 1_000, 30  # the sample of an event's own words, and how long it serves
REMEMBERED = 50_000
RETRY_SECONDS = 60


def claim_of(story: Row) -> str:
    return affirmed(story["headline"]) if story.get("only_denied") and not story["claim"] else story["headline"]


class DecidedClaims:
    """While the evidence's models cannot be had, only a copy tells a claim, and no thread leaves a story."""

    def __init__(self, checker: Checker) -> None:
        self._checker, self._retry = checker, 0.0
        # By the hash of a claim and a wording, since a group is compared many times.
        self._told: dict[int, bool | None] = {}
        self._headlines: tuple[float, list[Claim]] = (0, [])

    def may_join(
        self, db: Connection, event: str | None, name: str, own: list[str], texts: list[str]
    ) -> list[bool] | None:
        """Which texts tell or deny a closed story's claim, or are copies of its `own`. None if it is open."""
        closed = f"SELECT number FROM stories WHERE id = ? AND event = ? AND status IN {CLOSED}"
        for story in lists.read(db, db.column(closed, name, event or "")):
            copies = set(_each(copy_key, own))
            others = [text for text, key in zip(texts, _each(copy_key, texts), strict=True) if key not in copies]
            for claim in claim_of(story), *_merged_in(db, story):
                others = sorted(set(others) - self._telling(db, claim, event, others))
            refused = set(others)
            return [text not in refused for text in texts]
        return None

    def strays(self, db: Connection, story: Row) -> list[str]:
        """A decided story's threads that contradict it or are not about it, but for doubts and a person's choices."""
        chosen = [
            thread
            for entry in log.of_story(db, story["number"])
            if bool(entry["undone"]) == (entry["action"] == "release")
            for thread in entry["details"].get("threads", [])
        ]
        rows = db.rows(
            "SELECT thread, text, stance, min(placements.time) FROM placements JOIN posts ON number = post "
            "WHERE story = ? GROUP BY thread ORDER BY count(*) DESC LIMIT ?",
            *(story["number"], READ_THREADS),
        )
        texts = {row["thread"]: row["text"] for row in rows if row["text"] and row["stance"] not in ("deny", "query")}
        with suppress(HearsayError):
            claim, wordings = claim_of(story), sorted(set(texts.values()))
            told = dict(zip(wordings, self._read(db, claim, story["event"], wordings), strict=True))
            apart = {text for text in told if told[text] is None}
            apart.update(self._contradictions(claim, [text for text in told if told[text] is False]))
            found = [thread for thread, text in texts.items() if text in apart and thread not in chosen]
            return found if len(found) < len(texts) else []
        return []

    def _telling(self, db: Connection, claim: str, event: str | None, texts: list[str]) -> set[str]:
        """Those that make the claim or deny it, as matching evidence reads them."""
        if len(self._told) > REMEMBERED:
            self._told.clear()
        keys = {text: hash((claim, key)) for text, key in zip(texts, _each(copy_key, texts), strict=True)}
        unread = [*{key: text for text, key in keys.items() if key not in self._told}.values()]
        if unread and time.monotonic() >= self._retry:
            try:
                self._told |= zip(map(keys.__getitem__, unread), self._read(db, claim, event, unread), strict=True)
            except HearsayError:
                self._retry = time.monotonic() + RETRY_SECONDS
        return {text for text, key in keys.items() if self._told.get(key) or debunks(text)}

    def headlines(self, db: Connection) -> list[Claim]:
        """The latest stories', from which matching tells the event's own words from a claim's."""
        taken, headlines = self._headlines
        if time.monotonic() > taken + HEADLINE_SECONDS or len(headlines) < HEADLINES:
            latest = "SELECT body ->> 'headline', nullif(event, '') FROM descriptions JOIN stories ON number = story"
            headlines = [Claim(*row) for row in db.run(f"{latest} ORDER BY story DESC LIMIT ?", HEADLINES)]
            self._headlines = time.monotonic(), headlines
        return headlines

    def _read(self, db: Connection, claim: str, event: str | None, texts: list[str]) -> list[bool | None]:
        """Whether each makes or denies the claim, or None if it is about something else."""
        # Rated false, a claim is settled for any text that makes it. Rated true, only for one that says no more.
        checker = self._checker.including([Entry(claim=claim, rating="false", by_desk=True)])
        found = checker.matcher.match([Claim(text, event) for text in texts], checker.added[-1:], self.headlines(db))
        return [
            any(match.relation != "related" or is_denial(text) for match in matches) if matches else None
            for text, matches in zip(texts, found, strict=True)
        ]

    def _contradictions(self, claim: str, texts: Iterable[str]) -> list[str]:
        """The model for this reads only English."""
        english = [text for text in set(texts) if language(text) == language(claim) == "en"]
        *worded, stated = _each(plain, [*english, claim])
        logs = self._checker.matcher.reader.inference([(text, stated) for text in worded])[:, CONTRADICTS]
        return [text for text, chance in zip(english, np.exp(logs), strict=True) if chance >= CONTRADICTION]


def _merged_in(db: Connection, story: Row) -> list[str]:
    """The first words of each story that a person has said to make the same claim."""
    merges = [
        entry for entry in log.of_story(db, story["number"]) if entry["action"] == "merge" and not entry["undone"]
    ]
    first = f"SELECT text FROM placements JOIN posts ON number = post WHERE story = ? AND thread {AMONG} AND text != ''"
    found = (db.value(f"{first} ORDER BY post LIMIT 1", story["number"], each["details"]["threads"]) for each in merges)
    return list(filter(None, found))


def _each(change: Callable[[pl.Expr], pl.Expr], texts: list[str]) -> list[str]:
    return pl.DataFrame({"text": texts}, {"text": pl.String}).select(change(pl.col("text"))).to_series().to_list()
