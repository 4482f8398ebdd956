"""What callers send and receive. The same types check the requests and write the OpenAPI document."""

import json
import re
from datetime import datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from hearsay.result import Result, doc

Post = Annotated[dict[str, Any], Meta(extra_json_schema={"$ref": "#/components/schemas/Post"})]
_Timezone = Annotated[str | None, doc("The zone of times that name none, if not UTC, such as Europe/Paris.")]
_DayFirst = Annotated[bool | None, doc("Whether 03/04/2026 is in April.")]
_Rows = Annotated[
    list[dict[str, Any]],
    doc(
        "Fact-checks (claim, rating, title) and statements (text), each with any of id, publisher, url, time and "
        "event. They add to the service's own, for this request alone. /moments has no use for them."
    ),
]


class LookupRequest(Struct, forbid_unknown_fields=True):
    """A claim to look for."""

    text: Annotated[str, doc("The claim, or a post that makes it.")]
    event: Annotated[str | None, doc("Also use the evidence that is for this event alone.")] = None
    evidence: _Rows = []
    timezone: _Timezone = None
    day_first: _DayFirst = None


class VerifyRequest(Struct, forbid_unknown_fields=True):
    """Posts, and how to read them."""

    posts: Annotated[list[Post], doc("In any order. Those that cannot be used are listed in the result's input.")]
    columns: Annotated[dict[str, str], doc('Your names for the columns, as in {"text": "body"}.')] = {}
    evidence: _Rows = []
    trust: Annotated[list[str], doc("Handles or ids of the accounts whose posts count as statements.")] = []
    timezone: _Timezone = None
    day_first: _DayFirst = None
    since: Annotated[str | None, doc("Leave out the posts before this time.")] = None
    until: Annotated[str | None, doc("Leave out the posts from this time on.")] = None
    match: Annotated[str | None, doc('Keep the posts with these words, as in "dam burst, flood".')] = None


class AnalyseRequest(VerifyRequest):
    """Posts, and how to find their moments."""

    window: Annotated[str | None, doc("The length of a window, such as 5m. By default it suits each event.")] = None
    detector: Annotated[str | None, doc("What flags a window: adaptive, han, hsieh, zubiaga or every.")] = None
    ranker: Annotated[str | None, doc("What chooses a summary's lines: salient or textrank.")] = None
    top: Annotated[Annotated[int, Meta(ge=1, le=1000)] | None, doc("Lines in a summary.")] = None


class MomentsRequest(AnalyseRequest):
    """With `state` or `now`, the posts are one piece of a stream, and the last window stays open."""

    state: Annotated[dict[str, Any] | None, doc("null to start a stream, then the last reply's.")] | UnsetType = UNSET
    now: Annotated[Annotated[datetime, Meta(tz=True)] | None, doc("Closes the windows that end by this time.")] = None


class MomentsResult(Result, total=False):
    """Moments, and for a stream what it needs to go on."""

    state: Annotated[dict[str, Any], doc("Send this back, unchanged, with the stream's next posts.")]
    late: Annotated[int, doc("Posts that came after their window had closed.")]


class ServedModel(Struct):
    """The model that scores the posts."""

    model: Annotated[str, doc("The name that results carry.")]
    name: Annotated[str, doc("Its kind, as `hearsay train --model` names it.")]
    version: Annotated[str, doc("A hash of its files, which is the tag `version` in the registry.")]
    run: Annotated[str, doc("The MLflow run that trained it.")]
    encoder: Annotated[str, doc("The sentence encoder that it reads.")]
    synthetic: Annotated[bool, doc("Whether it was trained on fictional posts, and so says nothing of real ones.")]
    trained_on: Annotated[dict[str, Any], doc("Its training data: events, threads and posts.")]
    metrics: Annotated[dict[str, float | None], doc("On held-out events of that data. Other input may do worse.")]


class Error(Struct):
    """A request that was turned down."""

    error: Annotated[str, doc("A sentence that names the cause and the remedy.")]


def as_fields(message: str) -> str:
    """A reader's message, with the command's flags written as the request's fields."""
    message = message.replace("--day-first or --month-first", '"day_first": true or false')
    message = re.sub(r"--column (\w+)=(?:'(.*?)'|(\w*(?:\.\w+)*))", _as_columns, message)
    return re.sub(r"--(column|timezone|since|until|match)\b", r'"\1"', message).replace('"column"', '"columns"')


def _as_columns(flag: re.Match[str]) -> str:
    return f'"columns": {json.dumps({flag[1]: flag[2] or flag[3]})}'
