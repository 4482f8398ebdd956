"""Evidence applied to scored stories: the one step that every command, the service and the desk share."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self, cast

import polars as pl

from hearsay.encoders.encoder import Encoder
from hearsay.errors import InputError
from hearsay.evidence.denials import debunks, is_denial, negated
from hearsay.evidence.entries import Entry
from hearsay.evidence.index import Index, build_index
from hearsay.evidence.library import Library
from hearsay.evidence.matching import Claim, Matcher
from hearsay.evidence.reading import DEFAULTS, problems, read_rows
from hearsay.evidence.reading.statements import from_trusted, is_by
from hearsay.evidence.vectors import fetch_multilingual
from hearsay.evidence.verdicts import RECENT_HOURS, Ruling, reprioritised, rule, signal
from hearsay.evidence.wording import stems_of
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.posts.reposts import originals
from hearsay.posts.table import KEY
from hearsay.result import Lookup, Result, Story, Thread
from hearsay.sources.ledger import ReadOptions

Name = tuple[str | None, str]  # an event, and the id of a story or a thread
UNCHECKED = "No fact-check or statement at hand settles it."
NO_EVIDENCE = "There is no evidence to look in. Add some with `hearsay evidence add`."


@dataclass(frozen=True)
class Checker:
    """The evidence at hand. Threads may share one, and with no evidence it loads no model."""

    library: Library
    matcher: Matcher
    trusted: tuple[str, ...] = ()
    added: tuple[Index, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def open(
        cls,
        folder: Folder | None,
        params: Params,
        encoder: Encoder,
        files: Sequence[Path] = (),
        options: ReadOptions = DEFAULTS,
    ) -> Self:
        """The folder's evidence/ and these files, each of which is read again whenever it has changed."""
        library = Library(folder, files, options, encoder)
        library.shelves()  # so that a file that cannot be read is refused before any long work
        return cls(library, Matcher(encoder, params), tuple(map(str, params.evidence.trusted)))

    def including(self, entries: Sequence[Entry]) -> Self:
        """Another checker, which has these too. It costs only their embedding."""
        return replace(self, added=(*self.added, build_index(entries, self.matcher.encoder))) if entries else self

    def including_rows(self, rows: Iterable[object], options: ReadOptions = DEFAULTS) -> Self:
        read = read_rows(rows, options)
        notes = [f"Evidence: {note}" for note in problems(read.tally)]
        return replace(self.including(read.entries), notes=(*self.notes, *notes))

    def trusting(self, accounts: Iterable[str]) -> Self:
        return replace(self, trusted=(*self.trusted, *map(str, accounts)))

    def problems(self) -> list[str]:
        """The rows and files of evidence that could not be used."""
        return [*(note for shelf in self.library.shelves() for note in shelf.notes), *self.notes]

    def check(self, result: Result, posts: pl.DataFrame) -> Result:
        """A whole result with the evidence applied, and with notes on what of that could not be used."""
        stories, threads = self.apply(result["stories"], result["threads"], posts)
        checked: Result = {**result, "stories": stories, "threads": threads}
        silent = [account for account in self.trusted if posts.filter(is_by([account])).is_empty()]
        if notes := [*self.problems(), *(f"No post has the trusted handle or id {account}." for account in silent)]:
            checked["input"] = {**result["input"], "notes": [*result["input"].get("notes", []), *notes]}
        return checked

    def apply(
        self,
        stories: Sequence[Story],
        threads: Sequence[Thread],
        posts: pl.DataFrame,
        *,
        rejected: Mapping[Name, Collection[str]] | None = None,
        headlines: Sequence[Claim] | None = None,
    ) -> tuple[list[Story], list[Thread]]:
        """Copies of the model's stories and threads, with their checks and verdicts, by falling priority.

        `posts` is the posts table, reposts included, of these stories at least. `rejected` has the ids of the checks
        that each story must not get. Where `stories` are only a few of an event's, `headlines` are a sample of all,
        from which the event's own words are told from a claim's.
        """
        stances = {(thread["event"], thread["id"]): thread["stance"] for thread in threads}
        said = from_trusted(posts, self.trusted) if self.trusted else []
        indexes = self.including(said).indexes()
        rulings: dict[Name, Ruling] = {}
        if indexes:
            found = self.matcher.match(as_claims(stories, threads, posts), indexes, headlines)
            for story, matches in zip(stories, found, strict=True):
                unwanted = (rejected or {}).get(_name(story), ())
                if matches := [match for match in matches if match.entry.id not in unwanted]:
                    rulings[_name(story)] = rule(matches)
        repeats = _repeats(stories, rulings, stances, posts)
        checked = [_checked(story, rulings.get(_name(story)), repeats[_name(story)]) for story in stories]
        with_story = [(thread, (thread["event"], thread["story"])) for thread in threads]
        settled = [_settled(thread, rulings.get(story), repeats[story]) for thread, story in with_story]
        if rulings:
            checked.sort(key=lambda story: -story["priority"])
            settled.sort(key=lambda thread: -thread["priority"])
        return checked, cast("list[Thread]", settled)

    def lookup(self, text: str, event: str | None = None) -> Lookup:
        """Has this been checked? A text that calls something fake is taken to ask about that thing."""
        if not any(map(str.isalnum, text)):
            raise InputError("The text to look up has no words. Give a claim, or a post that makes one.")
        if indexes := self.indexes():
            fetch_multilingual([text], self.matcher.encoder)
        ruling = rule(self.matcher.match([Claim(text, event, debunks(text))], indexes)[0])
        reason = ruling.reason or (UNCHECKED if indexes else NO_EVIDENCE)
        found = {"verdict": ruling.verdict or "undecided", "basis": ruling.basis, "reason": reason}
        return cast("Lookup", {"text": text, **found, "checks": ruling.checks, "notes": self.problems()})

    def indexes(self) -> list[Index]:
        return [index for index in (*(shelf.index for shelf in self.library.shelves()), *self.added) if len(index)]


def _name(story: Story) -> Name:
    return story["event"], story["id"]


def as_claims(stories: Sequence[Story], threads: Sequence[Thread], posts: pl.DataFrame) -> list[Claim]:
    """A negative headline, such as "No arrest has been made", gives way to an earlier post that makes the claim."""
    firsts = posts.filter(pl.col("id").is_in([story["threads"][0] for story in stories if len(story["threads"]) > 1]))
    earliest = {(event, post): text for event, post, text in firsts.select(*KEY, "text").iter_rows()}
    denials = {(thread["event"], thread["id"]) for thread in threads if thread["stance"].get(thread["id"]) == "deny"}
    claims = []
    for story in stories:
        event, only_denied = story["event"], bool(story.get("only_denied"))
        stating = tuple(thread for thread in story["threads"] if not only_denied and (event, thread) not in denials)
        headline, first = story["headline"], earliest.get((event, story["threads"][0]))
        if first and not (only_denied or is_denial(first)) and stems_of(" ".join(negated(headline))) & stems_of(first):
            headline = first
        claims.append(Claim(headline, event, only_denied, story["first_seen"], stating))
    return claims


def _settled(scored: Story | Thread, ruling: Ruling | None, repeats: int) -> dict[str, Any]:
    if ruling is None or ruling.verdict is None:
        return {**scored, "basis": None if scored["verdict"] == "undecided" else "model"}
    priority = reprioritised(scored["priority"], ruling.verdict, repeats)
    return {**scored, "priority": priority, "verdict": ruling.verdict, "basis": ruling.basis, "reason": ruling.reason}


def _checked(story: Story, ruling: Ruling | None, repeats: int) -> Story:
    checked = _settled(story, ruling, repeats) | {"checks": ruling.checks if ruling else []}
    if ruling and ruling.verdict:
        checked["signals"] = [signal(ruling, repeats), *story.get("signals", [])]
    return cast("Story", checked)


def _repeats(
    stories: Sequence[Story],
    rulings: Mapping[Name, Ruling],
    stances: Mapping[Name, Mapping[str, Any]],
    posts: pl.DataFrame,
) -> dict[Name, int]:
    """For each refuted story, the posts and reposts that told or backed it after its correction."""
    repeats: dict[Name, int] = defaultdict(int)
    refuted = [
        story for story in stories if _name(story) in rulings and rulings[_name(story)].verdict == "likely_false"
    ]
    if not refuted:
        return repeats
    times: dict[Name, list[datetime]] = defaultdict(list)
    for event, post, time in _with_originals(posts).iter_rows():
        times[event, post].append(time)
    latest = dict(posts.group_by("event").agg(pl.col("time").max()).iter_rows())
    for story in refuted:
        event = story["event"]
        since = rulings[_name(story)].since or latest.get(event, datetime.max) - timedelta(hours=RECENT_HOURS)
        for thread in [] if story.get("only_denied") else story["threads"]:
            for post, stance in stances.get((event, thread), {thread: None}).items():
                if stance == "support" or (post == thread and stance is None):
                    repeats[_name(story)] += sum(time > since for time in times[event, post])
    return repeats


def _with_originals(posts: pl.DataFrame) -> pl.DataFrame:
    """Each post's event, id and time, where a repost goes by its original's id."""
    reposts = originals(posts).select(*KEY, "original")
    joined = posts.filter(~pl.col("context")).join(reposts, on=KEY, how="left", nulls_equal=True)
    return joined.select("event", pl.coalesce("original", "id"), "time")
