"""Adding a file, a feed or a search to the working folder, and fetching the last two again."""

import dataclasses
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec

from hearsay.errors import HearsayError, InputError
from hearsay.evidence import store
from hearsay.evidence.reading import DEFAULTS, Entries, problems, read_file, read_rows
from hearsay.folder import Folder
from hearsay.params.evidence import EvidenceParams
from hearsay.result import InputTally
from hearsay.sources.fetching import FetchError, check_address, fetch
from hearsay.sources.ledger import LISTED_PROBLEMS, ReadOptions

SEARCH = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
KEY = "HEARSAY_FACT_CHECK_KEY"
PAGE_SIZE = 100
_TRUSTED_WITH_KEY = (urlsplit(SEARCH).hostname, "localhost", "127.0.0.1", "::1")


class Outcome(NamedTuple):
    """`new` counts the rows that were not there before. `tally` is None if nothing was read."""

    path: Path
    new: int = 0
    tally: InputTally | None = None
    error: str | None = None

    def lines(self) -> list[str]:
        if self.tally is None:
            return [f"{self.path.name}: {self.error or 'nothing has changed.'}"]
        kept = f"{self.path.name}: {self.tally['kept']:,} read, of which {self.new:,} new."
        return [kept, *(f"  {note}" for note in [*problems(self.tally, LISTED_PROBLEMS), *self.tally.get("notes", [])])]


def search_address(query: str | None, language: str | None, site: str | None) -> str:
    given = {"query": query, "languageCode": language, "reviewPublisherSiteFilter": site}
    return f"{SEARCH}?{urlencode({name: value for name, value in given.items() if value})}"


def add(folder: Folder, place: str, limits: EvidenceParams, options: ReadOptions = DEFAULTS) -> Outcome:
    """Nothing is kept unless it can be read."""
    if store.is_address(place):
        check_address(place)
        reading = {name: value for name, value in dataclasses.asdict(options).items() if value not in (None, {})}
        return _refresh(folder, store.Origin(_without_key(place), reading=reading), limits)
    path = Path(os.path.realpath(os.path.expanduser(place)))  # noqa: PTH111 (pathlib's fails on Excel's ~$book.xlsx)
    if path in [file.resolve() for file in store.files(folder)]:
        raise InputError(f"{place} is in {folder.evidence} already. To add it with options, move it out first.")
    read = read_file(path, options, place)
    if not read.entries:
        raise InputError(f"{place} holds no evidence. It needs rows, each with a claim or a text.")
    return _keep(folder, store.Origin(str(path)), read)


def update(folder: Folder, limits: EvidenceParams) -> Iterator[Outcome]:
    """One that fails keeps what it had, and does not stop the others."""
    for name, origin in store.origins(folder).items():
        if origin.is_address:
            try:
                yield _refresh(folder, origin, limits)
            except HearsayError as error:
                yield Outcome(folder.evidence / name, error=str(error))


def contents(folder: Folder) -> list[dict[str, Any]]:
    """What each file of evidence/ holds, and where it came from."""
    origins, listed = store.origins(folder), []
    for path in store.files(folder):
        try:
            read = read_file(path, posts=False)
            kinds, notes = [entry.kind for entry in read.entries], problems(read.tally)
        except InputError as error:
            kinds, notes = [], [str(error)]
        origin = origins.get(path.name)
        counts = {"fact_checks": kinds.count("fact_check"), "statements": kinds.count("statement")}
        since = {"origin": origin and origin.place, "updated": origin and origin.updated}
        listed.append({"name": path.name, **counts, **since, "notes": notes})
    return listed


def _refresh(folder: Folder, origin: store.Origin, limits: EvidenceParams) -> Outcome:
    if _is_search(origin.place):
        return _keep(folder, origin, _search(origin.place, limits))
    fetched = fetch(origin.place, origin.validators, megabytes=limits.megabytes, seconds=limits.seconds)
    origin = msgspec.structs.replace(origin, validators=fetched.validators)
    if fetched.content is None:
        return Outcome(store.save(folder, origin, None))
    with tempfile.TemporaryDirectory(prefix="hearsay-") as scratch:
        (copy := Path(scratch, "fetched")).write_bytes(fetched.content)
        options: dict[str, Any] = origin.reading
        return _keep(folder, origin, read_file(copy, ReadOptions(**options), origin.place.partition("?")[0]))


def _keep(folder: Folder, origin: store.Origin, read: Entries) -> Outcome:
    """What has dropped off the end of a feed is kept. A row that has gone from a table is not."""
    path = store.file_of(folder, origin.place)
    before = read_file(path).entries if path else []
    had, has = {entry.id for entry in before}, {entry.id for entry in read.entries}
    older = [entry for entry in before if entry.id not in has] if read.is_recent or not has else []
    return Outcome(store.save(folder, origin, older + read.entries), len(has - had), read.tally)


def _search(address: str, limits: EvidenceParams) -> Entries:
    if not (key := os.environ.get(KEY, "").strip()):
        raise InputError(f"A search needs your key for Google's Fact Check Tools API. Set {KEY} to it.")
    parts = urlsplit(address)
    if parts.hostname not in _TRUSTED_WITH_KEY or (parts.hostname == _TRUSTED_WITH_KEY[0] and parts.scheme != "https"):
        raise InputError(f"Your key is sent only to {SEARCH}, or to this machine, and not to {parts.hostname}.")
    claims: list[object] = []
    query = {"pageSize": str(PAGE_SIZE), **dict(parse_qsl(parts.query))}
    for _ in range(limits.pages):
        page = _page(parts._replace(query=urlencode(query)).geturl(), key, limits)
        claims += page.claims
        if page.next_page_token in ("", query.get("pageToken")):
            break
        query["pageToken"] = page.next_page_token
    else:
        read = read_rows([{"claims": claims}])
        read.tally["notes"] = [f"The search has more than {limits.pages} pages. Narrow it, or raise evidence.pages."]
        return read._replace(is_recent=True)
    return read_rows([{"claims": claims}])._replace(is_recent=True)


class _Page(msgspec.Struct, rename="camel"):
    claims: list[Any] = []
    next_page_token: str = ""


def _page(address: str, key: str, limits: EvidenceParams) -> _Page:
    try:
        fetched = fetch(address, secrets={"X-Goog-Api-Key": key}, megabytes=limits.megabytes, seconds=limits.seconds)
        return msgspec.json.decode(fetched.content or b"{}", type=_Page)
    except FetchError as error:
        if error.status in (400, 401, 403):
            raise HearsayError(f"{error} Check the search, and the key in {KEY}.") from None
        raise
    except (ValueError, RecursionError):
        raise HearsayError(f"{address.partition('?')[0]} did not answer with a page of claims.") from None


def _is_search(address: str) -> bool:
    return urlsplit(address).path.endswith("/claims:search")


def _without_key(address: str) -> str:
    """A search may be pasted with its key, or at one of its later pages."""
    if not _is_search(address):
        return address
    parts = urlsplit(address)
    kept = [pair for pair in parse_qsl(parts.query) if pair[0] not in ("key", "access_token", "pageToken")]
    return parts._replace(query=urlencode(kept)).geturl()
