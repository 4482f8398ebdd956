"""Plays the sample's script out as posts: who says each line, when, and who answers."""

import re
from datetime import timedelta
from random import Random
from string import Template
from typing import Any

import polars as pl

from hearsay.posts.table import STANCES, conform
from hearsay.sample import script

# RFC 2606 reserves .example, so no link in the sample can reach a real site.
SITE = "https://posts.hearsay.example/"
LEAD_IN_MINUTES = 180
EVENT_MINUTES = 280

# Shares of support, deny, query and comment among the replies, by veracity.
REACTIONS = {
    None: (2, 0, 0.3, 8),
    "true": (4, 0.3, 1.5, 4),
    "false": (1, 4, 2, 3),
    "unverified": (1, 1, 4.5, 3.5),
}
# The chance that a source comes from a newsroom, by veracity.
FROM_NEWSROOM = {None: 0.6, "true": 0.55, "false": 0.0, "unverified": 0.15}

Post = dict[str, Any]


def posts(seed: int = 0) -> pl.DataFrame:
    """The sample as a posts table, with every label. A seed always gives the same table."""
    phrases = script.phrases()
    rows: list[Post] = []
    for number, event in enumerate(script.events(), start=1):
        rows += _Stream(event, phrases, Random(f"{seed} {event.event}"), number * 100_000).play()
    return conform(pl.DataFrame(rows, infer_schema_length=None)).sort("event", "time", "id")


def evidence() -> list[dict[str, str]]:
    """Fact-checks and statements on the sample, as rows of the plain table."""
    return [{**row, "url": f"{SITE}checks/{number}"} for number, row in enumerate(script.evidence(), start=1)]


class _Stream:
    """The posts of one event, as they are made."""

    def __init__(self, event: script.Event, phrases: dict[str, list[str]], random: Random, first_id: int) -> None:
        self.event, self.phrases, self.random, self.first_id = event, phrases, random, first_id
        self.rows: list[Post] = []
        self.public = [
            self._account(f"{animal}{random.randrange(10, 100)}", verified=False) for animal in phrases["animals"] * 20
        ]
        self.public = list({account["author"]: account for account in self.public}.values())
        self.newsrooms = [self._account(name, verified=True) for name in event.newsrooms]
        self.authority = self._account(event.authority, verified=True)

    def play(self) -> list[Post]:
        for _ in range(45):
            minute = self.random.uniform(-LEAD_IN_MINUTES, EVENT_MINUTES)
            self._remark(minute, self._say(self.phrases["quiet"]), informativeness="unrelated", worth="none")
        for lines, kind in ((self.event.chatter, "other"), (self.phrases["chatter"], "sympathy")):
            for _ in range(25):
                minute = self.random.triangular(2, EVENT_MINUTES, 30)
                self._remark(minute, self._tagged(self._say(lines)), informativeness="related", kind=kind, worth="none")
        for line in self.event.foreign:
            minute = self.random.uniform(90, EVENT_MINUTES)
            self._repost(self._remark(minute, **line, informativeness="informative", kind="other", worth="routine"), 3)
        for story in self.event.stories:
            self._tell(story)
        return self.rows

    def _tell(self, story: script.Story) -> None:
        unsaid = {stance: list(getattr(story, stance)) for stance in STANCES}
        for place, text in enumerate(story.sources):
            by_newsroom = self.random.random() < FROM_NEWSROOM[story.veracity]
            source = self._post(
                story.minute + place * 1.5 + self.random.random(),
                self._tagged(text),
                self.random.choice(self.newsrooms if by_newsroom else self.public),
                stance="support",
                rumour=story.veracity is not None,
                veracity=story.veracity,
                story=story.name,
                informativeness="informative",
                worth="suspect" if story.veracity in ("false", "unverified") else "routine",
                kind=story.kind,
            )
            attention = story.size * self.random.uniform(0.8, 1.2) / (1 + 0.6 * place)
            self._repost(source, round(7 * attention))
            for _ in range(round(2.2 * attention)):
                self._react(source, story, unsaid)
            if place == 0 and story.ruling:
                minute = source["minute"] + self.random.uniform(15, 24)
                stance = "deny" if story.veracity == "false" else "support"
                ruling = self._post(minute, story.ruling, self.authority, quote_of=source["id"], stance=stance)
                self._repost(ruling, 2 * story.size)

    def _react(self, source: Post, story: script.Story, unsaid: dict[str, list[str]]) -> None:
        """A reply or a quote, in the story's own words until they run out, and what follows from it."""
        (stance,) = self.random.choices(STANCES, REACTIONS[story.veracity])
        text = unsaid[stance].pop(0) if unsaid[stance] else self._say(self.phrases[stance])
        # Doubt takes longer to arrive than belief does.
        minute = self._after(source, 14 if stance == "deny" else 7)
        if self.random.random() < 0.12:
            post = self._post(minute, text, quote_of=source["id"], stance=stance)
        else:
            post = self._reply(source, source, minute, text, stance)
        while stance in ("deny", "query") and self.random.random() < 0.35:
            stance = self.random.choice(("comment", "comment", "query"))
            text = self._say(self.phrases["rejoinder" if stance == "comment" else stance])
            post = self._reply(source, post, self._after(post, 4), text, stance)

    def _reply(self, source: Post, parent: Post, minute: float, text: str, stance: str) -> Post:
        text = f"@{parent['author']} {text}"
        return self._post(minute, text, parent_id=parent["id"], thread=source["id"], stance=stance)

    def _repost(self, original: Post, times: int) -> None:
        text = f"RT @{original['author']}: {original['text']}"
        for _ in range(times):
            self._post(self._after(original, 4), text, repost_of=original["id"], lang=original["lang"])

    def _remark(self, minute: float, text: str, **columns: str) -> Post:
        """A post that makes no claim and starts no conversation."""
        return self._post(minute, text, None, rumour=False, **columns)

    def _post(self, minute: float, text: str, account: Post | None = None, **columns: Any) -> Post:
        post_id = str(self.first_id + len(self.rows))
        post = {
            "id": post_id,
            "minute": minute,
            "time": self.event.onset + timedelta(seconds=round(minute * 60)),
            "text": text,
            "event": self.event.event,
            "lang": "en",
            "url": SITE + post_id,
            **(account or self.random.choice(self.public)),
            **columns,
        }
        self.rows.append(post)
        return post

    def _account(self, name: str, *, verified: bool) -> Post:
        followers = self.random.lognormvariate(10.5 if verified else 5.5, 1)
        return {"author": f"demo_{name}", "author_verified": verified, "author_followers": round(followers)}

    def _after(self, post: Post, mean_minutes: float) -> float:
        return float(post["minute"]) + 0.2 + self.random.expovariate(1 / mean_minutes)

    def _say(self, lines: list[str]) -> str:
        line = re.sub(r"\{(.*?)\}", lambda found: self.random.choice(found[1].split("|")), self.random.choice(lines))
        return Template(line).substitute(town=self.event.town, place=self.random.choice(self.event.places))

    def _tagged(self, text: str) -> str:
        return f"{text} {self.event.tag}" if self.random.random() < 0.4 else text
