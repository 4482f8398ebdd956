"""Which of a table's headers holds which column of the posts table. headers.yaml has the words of headers."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache

from hearsay.errors import InputError
from hearsay.posts.table import SCHEMA
from hearsay.sources.declarations import declared
from hearsay.sources.ledger import Ledger, NotPostsError, quoted
from hearsay.sources.platforms.shapes import Shape, shapes

Chosen = dict[str, list[str]]

_HEADERS = "tables/headers.yaml"
_LONGEST = 50  # letters in a header that is worth taking apart
_NAMEABLE = (*SCHEMA, "timezone", "chat", "deleted", "private", "forwarded")
_SHOWN_AS = {"link_id": "thread", "badge": "author_verified", "title": "text", "name": "author"}


def spelling(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation. A unit or zone in brackets is no part of one."""
    return re.sub(r"\(utc\)|[\W_]+", "", header.casefold())


@cache
def _words() -> dict[str, set[str]]:
    kinds = {kind: set(words.casefold().split()) for kind, words in declared(_HEADERS)["words"].items()}
    return {word: {kind for kind in kinds if kind and word in kinds[kind]} for word in set().union(*kinds.values())}


@lru_cache(maxsize=4096)
def kinds_in(letters: str) -> frozenset[str] | None:
    """The kinds of the words that these letters are made of, longest words first. None if they make no such words."""
    for end in range(len(letters), 0, -1) if len(letters) <= _LONGEST else ():
        if letters[:end] in _words() and (rest := kinds_in(letters[end:])) is not None:
            return rest | _words()[letters[:end]]
    return None if letters else frozenset()


def _rank(spelt: str, patterns: Sequence[str]) -> int | None:
    kinds = kinds_in(spelt)
    for rank, pattern in enumerate(patterns):
        needed = {kind for kind in pattern.split() if kind[-1] != "?"}
        if pattern == f"={spelt}" or (kinds and needed <= kinds <= {*pattern.replace("?", "").split()}):
            return 2 * rank + ("str" not in (kinds or ()))  # an id as text was never rounded
    return None


@lru_cache(maxsize=4096)
def meanings(header: str) -> list[tuple[str, int]]:
    """The column that a header holds, and its rank among such headers. Our own names come first."""
    spelt = spelling(re.sub(r"^\^.*\$$|\([^()]*\)$", "", header))  # Polars would take the first for a pattern
    own = next((name for name in SCHEMA if spelling(name) == spelt), None)
    # Without their punctuation, `author_verified` and X's tick, which may have been bought, are spelt alike.
    if own and own not in ("id", "time", "text", "author") and header.strip().lower() != "author.verified":
        return [(own, -1)]
    ranks = ((name, _rank(spelt, patterns)) for name, patterns in declared(_HEADERS)["columns"].items())
    found = [(name, rank) for name, rank in ranks if rank is not None][:1]
    return found if (rank := _rank(spelt, declared(_HEADERS)["chat"])) is None else [*found, ("chat", rank)]


@lru_cache(maxsize=256)
def tool_of(headers: tuple[str, ...]) -> Shape:
    spelt = set(map(spelling, headers))
    tools = (shape for shape in shapes().values() if shape.headers)
    return next((t for t in tools if all(spelt & {*term.split("|")} for term in t.headers.split())), Shape(""))


def choose(headers: Iterable[str], named: Mapping[str, str]) -> Chosen:
    """The headers of each column, best first. A later one fills the blanks of an earlier one."""
    return dict(_choose(tuple(headers), tuple(named.items())))


@lru_cache(maxsize=256)
def _choose(headers: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> Chosen:
    """What the user named, or else what the tool is known to write, or else what the words say."""
    spelt, given = {spelling(header): header for header in reversed(headers)}, {}
    for name, paths in tool_of(headers).paths.items():
        if (found := [spelt[path] for path in map(spelling, paths) if path in spelt]) or not paths:
            given[name] = found
    for name, wanted in named:
        if name not in _NAMEABLE:
            raise InputError(f"--column {name}={wanted} names no column of posts. Use one of {', '.join(_NAMEABLE)}.")
        if not wanted or wanted in headers or spelling(wanted) in spelt.keys() - {""}:
            given[name] = [wanted if wanted in headers else spelt[spelling(wanted)]] if wanted else []
    free = {*headers}.difference(*given.values())
    chosen: Chosen = {}
    for (name, _), _, header in sorted((meant, len(h), h) for h in free for meant in meanings(h)):
        chosen.setdefault(name, []).append(header)
    if titles := chosen.pop("title", None):  # beside a text, these are its page's title or its author's description
        chosen.setdefault("text", titles)
    if (names := chosen.pop("bare_name", None)) and not {"author", "name"} & {*chosen, *given}:
        chosen["name"] = names
    if (clocks := chosen.pop("clock", None)) and "time" in chosen:
        chosen["time"] += clocks
    if "reference_type" not in chosen and spelling(chosen.get("reference", [""])[0]) in ("referenceid", "refid"):
        del chosen["reference"]  # such as a case number
    if "reference" not in chosen and ("parent_id" not in chosen or "repost_of" in chosen):
        chosen.pop("reference_type", None)
    for name, found in given.items():
        chosen[name] = found + chosen.get(name, []) if found and name not in dict(named) else found
    return {name: chosen[name] for name in dict.fromkeys([*SCHEMA, *chosen]) if chosen.get(name)}


def wanted(headers: Collection[str], named: Mapping[str, str]) -> Collection[str]:
    """The headers that are worth parsing. If none is the text, any may be."""
    chosen = choose(headers, named)
    return [header for found in chosen.values() for header in found] if "text" in chosen else headers


def is_posts_table(chosen: Chosen) -> bool:
    """Whether the table is hearsay's own, whose text is plain already, and not another tool's export."""
    return all(spelling((chosen.get(name) or [name])[0]) == name for name in ("time", "text"))


def header_score(cells: Sequence[str], named: Mapping[str, str]) -> int:
    """How much a row looks like a header of posts."""
    return len(chosen := choose(cells, named)) + ("time" in chosen)


def listed(headers: Sequence[str]) -> str:
    return ", ".join(quoted(header) for header in headers[:20]) + (", …" if len(headers) > 20 else "") or "none"


def check(headers: Sequence[str], ledger: Ledger) -> None:
    """Refuse a table that lacks a time, or a column that the user named."""
    chosen, found = choose(headers, ledger.options.columns), f"Its columns are {listed(headers)}."
    for name, wanted in ledger.options.columns.items():
        if wanted and not any(spelling(header) == spelling(wanted) for header in chosen.get(name, [])):
            raise NotPostsError(f"{ledger.where()} has no column {quoted(wanted)} for --column {name}. {found}")
    if "time" not in chosen:
        remedy = "If these are posts, name the column with --column time=HEADER."
        raise NotPostsError(f"{ledger.where()} has no time column, and every post needs a time. {found} {remedy}")


def describe(chosen: Chosen) -> str:
    return ", ".join(
        name if headers == [name] else f"{_SHOWN_AS.get(name, name)}={' or '.join(headers)}"
        for name, headers in chosen.items()
        if name not in ("badge_type", "of_post")
    )
