"""The result that the commands, the Python functions and the endpoints all return. It is plain JSON."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12

Stance = Literal["support", "deny", "query", "comment"]
Verdict = Literal["not_rumour", "likely_true", "likely_false", "unverified", "undecided"]


class Problem(TypedDict):
    file: str | None
    line: int | None
    reason: str


class InputTally(TypedDict):
    """`read` is the sum of the next three. `notes` says what was assumed, such as a time zone."""

    read: int
    kept: int
    duplicates: int
    rejected: int
    problems: list[Problem]
    notes: NotRequired[list[str]]


class SummaryLine(TypedDict):
    id: str
    text: str
    copies: int
    kind: NotRequired[str | None]
    story: NotRequired[str | None]


class Moment(TypedDict):
    event: str | None
    start: str
    end: str
    count: int
    reason: str
    summary: list[SummaryLine]


class Evidence(TypedDict):
    id: str
    text: str
    stance: Stance
    author: str | None
    time: str
    url: str | None


class Variant(TypedDict):
    """A telling of a story that differs from its headline in a number or a name."""

    text: str
    threads: list[str]


class Story(TypedDict):
    id: str
    event: str | None
    headline: str
    first_seen: str
    reach: int
    threads: list[str]
    priority: float
    verdict: Verdict
    reason: str
    evidence: list[Evidence]
    variants: NotRequired[list[Variant]]
    signals: NotRequired[list[str]]
    merged: NotRequired[list[str]]  # from `watch`: the ids, printed earlier, of stories that have joined this one


class Veracity(TypedDict):
    true: float
    false: float
    unverified: float


class Thread(TypedDict):
    id: str
    event: str | None
    story: str
    rumour: float | None
    priority: float
    verdict: Verdict
    reason: str
    veracity: Veracity | None
    stance: dict[str, Stance | None]


class Result(TypedDict, total=False):
    """Each door fills the keys that it computes. `overall` summarises each event that has no moment."""

    input: InputTally
    model: str
    window: str
    threads_left: int
    moments: list[Moment]
    overall: list[Moment]
    stories: list[Story]
    threads: list[Thread]
