"""One piece of evidence, however it came."""

import hashlib
import re

import msgspec

from hearsay.result import CheckKind

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\x00-\x1f\x7f]+", re.IGNORECASE)


class Entry(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A row of the plain table: a fact-check if it has a `claim`, and otherwise a statement.

    The last two fields are set by the product alone, and never read from a file or a request.
    """

    id: str = ""
    claim: str | None = None
    rating: str | None = None
    title: str | None = None
    text: str | None = None
    publisher: str | None = None
    url: str | None = None
    time: str | None = None  # as results spell it
    event: str | None = None
    threads: tuple[str, ...] = ()  # it is known to be about any story that holds one of these
    by_desk: bool = False  # a decision of the team's, which outranks all other evidence

    def __post_init__(self) -> None:
        if self.url is not None and not _WEB_ADDRESS.fullmatch(self.url):
            self.url = None
        if not self.id:  # the rating is left out, so that a revised one keeps the id
            named = msgspec.json.encode([self.wording, self.publisher, self.url, self.event])
            self.id = hashlib.blake2b(named, digest_size=6).hexdigest()

    @property
    def kind(self) -> CheckKind:
        return "fact_check" if self.claim else "statement"

    @property
    def wording(self) -> str:
        """The claim that was checked, or what was said."""
        return self.claim or self.text or ""


COLUMNS = ("id", "claim", "rating", "title", "text", "publisher", "url", "time", "event")
