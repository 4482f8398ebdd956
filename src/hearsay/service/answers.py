"""From a request's body to its result, by the calls that the commands make."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec
import polars as pl

from hearsay.analysis import analyse_posts, verify_posts
from hearsay.durations import seconds
from hearsay.errors import InputError
from hearsay.evidence.checker import Checker
from hearsay.live.migrations import restore_state
from hearsay.live.state import OPEN_COLUMNS, from_rows
from hearsay.live.stream import advance
from hearsay.params import Params, override
from hearsay.posts.revisions import Revisions
from hearsay.result import InputTally, Lookup, Result
from hearsay.scoring.champion import Champion
from hearsay.service.messages import (
    AnalyseRequest,
    LookupRequest,
    MomentsRequest,
    MomentsResult,
    VerifyRequest,
    as_fields,
)
from hearsay.service.refusals import Refusal
from hearsay.sources import ReadOptions, read_objects
from hearsay.sources.formats.objects import parse
from hearsay.timeline.batch import detect_in
from hearsay.timeline.windows import USUAL_LENGTH, choose_lengths, length_by_event, window_index

# Real posts are no denser than this, and a body of "{}," would take twenty times its size in memory.
BYTES_AN_OBJECT = 40
BYTES_A_TEXT = 100
READ_OPTIONS = ("columns", "timezone", "day_first", "since", "until", "match")


class ParsedRequest(NamedTuple):
    """A request that has been read and is within the limits. `params` has its options."""

    request: Any
    posts: pl.DataFrame
    tally: InputTally
    revisions: Revisions
    params: Params


def _texts(parsed: ParsedRequest) -> int:
    """About how many posts' worth there is to embed."""
    return len(parsed.posts) + len(msgspec.json.encode(parsed.request.evidence)) // BYTES_A_TEXT


class Endpoint(NamedTuple):
    summary: str
    description: str
    request: type[VerifyRequest | LookupRequest]
    result: type
    answer: Callable[[ParsedRequest, Champion, Checker], Any]
    size: Callable[[ParsedRequest], int] = _texts  # what its time grows with

    def read(self, body: bytes, params: Params) -> ParsedRequest:
        limits = params.service
        _check_count(body.count(b"{") + body.count(b"["), limits.max_bytes // BYTES_AN_OBJECT, "objects and lists")
        request = _decode(body, self.request)
        _check_count(len(request.evidence), limits.max_posts, "rows of evidence")
        if isinstance(request, LookupRequest):
            _check_length(request.text, limits.max_characters, "The text")
            none = read_objects([], ReadOptions(timezone=request.timezone))
            return ParsedRequest(request, none.posts, none.tally, none.revisions, params)
        if isinstance(request, AnalyseRequest):
            names = params.moments.__struct_fields__
            if request.window is not None:
                seconds(request.window)  # so that a mistyped field is not called a setting
            params = override(params, {f"moments.{name}": getattr(request, name) for name in names})
        _check_count(len(request.posts), limits.max_posts)
        options = ReadOptions(**{name: getattr(request, name) for name in READ_OPTIONS})
        reading = read_objects(request.posts, options)
        _check_count(reading.tally["read"], limits.max_posts)  # one object may be a whole page of posts
        for post, text in zip(reading.posts["id"].to_list(), reading.posts["text"].to_list(), strict=True):
            _check_length(text or "", limits.max_characters, f"The text of post {post[:100]}")
        request.posts = []  # the objects take many times the memory of the table
        return ParsedRequest(request, reading.posts, _for_callers(reading.tally), reading.revisions, params)


def moments(parsed: ParsedRequest, *_: object) -> MomentsResult:
    request, posts, tally, revisions, params = parsed
    if not _is_stream(request):
        return {"input": tally, **detect_in(posts, params).result()}
    state, found, late = advance(request.state or None, posts, params, request.now, revisions)
    return {"input": tally, "window": state["window"], "moments": found, "late": late, "state": state}


def windows(parsed: ParsedRequest) -> int:
    """About how many windows, over all events, `moments` may have to close. Each costs as much as a post to verify."""
    request, posts, _, _, params = parsed
    times, window = posts.select("event", "time"), params.moments.window
    if request.state:
        before = restore_state(request.state)
        times, window = pl.concat([times, from_rows(before.open, OPEN_COLUMNS).select("event", "time")]), before.window
    if len(times) <= params.service.small_posts:
        return len(times)
    if window or _is_stream(request):
        return times.select("event", window_index(seconds(window) if window else USUAL_LENGTH)).n_unique()
    return times.select("event", window_index(length_by_event(choose_lengths(times)))).n_unique()


def verify(parsed: ParsedRequest, champion: Champion, checker: Checker) -> Result:
    request, posts, tally, _, params = parsed
    checker = _with_evidence(checker, request).trusting(request.trust)
    return checker.check({"input": tally, **verify_posts(posts, champion, params)}, posts)


def analyse(parsed: ParsedRequest, champion: Champion, checker: Checker) -> Result:
    request, posts, tally, _, params = parsed
    checker = _with_evidence(checker, request).trusting(request.trust)
    return checker.check(analyse_posts(posts, tally, champion, params).result, posts)


def lookup(parsed: ParsedRequest, _: Champion, checker: Checker) -> Lookup:
    return _with_evidence(checker, parsed.request).lookup(parsed.request.text, parsed.request.event)


def _with_evidence(checker: Checker, request: VerifyRequest | LookupRequest) -> Checker:
    return checker.including_rows(request.evidence, ReadOptions(timezone=request.timezone, day_first=request.day_first))


ENDPOINTS = {
    "/moments": Endpoint(
        "When something happened",
        "Cuts each event into windows, and returns those that stand out, each with a few posts that sum it up. To "
        'follow a live event, send `"state": null` with the first posts, and then the `state` of the last reply.',
        MomentsRequest,
        MomentsResult,
        moments,
        windows,
    ),
    "/verify": Endpoint(
        "What to check first",
        "Joins posts into threads and threads into stories, finds the posts that dispute each, and ranks them. Send "
        "an event's posts together: a story is judged beside the others, and nothing is kept between requests.",
        VerifyRequest,
        Result,
        verify,
    ),
    "/analyse": Endpoint(
        "Both at once",
        "The results of `/moments` and `/verify` together. Each line of a summary also names its story.",
        AnalyseRequest,
        Result,
        analyse,
    ),
    "/lookup": Endpoint(
        "Has this been checked?",
        "Looks for one claim in the service's fact-checks and statements, and in any that the request brings.",
        LookupRequest,
        Lookup,
        lookup,
    ),
}


def _for_callers(tally: InputTally) -> InputTally:
    for problem in tally["problems"]:
        problem["reason"] = as_fields(problem["reason"])
    if "notes" in tally:
        tally["notes"] = list(map(as_fields, tally["notes"]))
    return tally


def _is_stream(request: MomentsRequest) -> bool:
    return request.state is not msgspec.UNSET or request.now is not None


def _decode(body: bytes, kind: type[VerifyRequest | LookupRequest]) -> VerifyRequest | LookupRequest:
    try:
        request = msgspec.convert(parse(body), kind)
        # The readers repair half of a surrogate pair in a post. Anywhere else, this refuses it.
        msgspec.json.encode(
            request if isinstance(request, LookupRequest) else msgspec.structs.replace(request, posts=[])
        )
    except (ValueError, RecursionError) as error:
        cause = str(error)[:200]
        shape = '{"text": "..."}' if kind is LookupRequest else '{"posts": [...]}'
        raise InputError(f"The body must be JSON such as {shape}: {cause}. See /docs.json.") from None
    return request


def _check_count(count: int, limit: int, what: str = "posts") -> None:
    if count > limit:
        raise Refusal(413, f"The request has {count:,} {what}, and the limit is {limit:,}. Send it in pieces.")


def _check_length(text: str, limit: int, what: str) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters. Cut it to {limit:,}.")
