"""What callers send and receive. The same types check the requests and write the OpenAPI document."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from hearsay.result import Result

Post = Annotated[dict[str, Any], Meta(extra_json_schema={"$ref": "#/components/schemas/Post"})]


class VerifyRequest(Struct, forbid_unknown_fields=True):
    posts: list[Post]
    columns: Annotated[dict[str, str], Meta(description='Your names for the columns, as in {"text": "body"}.')] = {}
    timezone: Annotated[str | None, Meta(description="The zone of times that name none, if not UTC.")] = None
    day_first: Annotated[bool | None, Meta(description="How to read 03/04/2026.")] = None


class AnalyseRequest(VerifyRequest):
    window: Annotated[str | None, Meta(description="The length of a window, such as 30s, 5m or 6h.")] = None
    detector: Annotated[str | None, Meta(description="adaptive, han, hsieh, zubiaga or every.")] = None
    ranker: Annotated[str | None, Meta(description="salient or textrank.")] = None
    top: Annotated[int, Meta(ge=1, le=1000, description="Lines in a summary.")] | None = None


class MomentsRequest(AnalyseRequest):
    """With `state` or `now`, the posts are one piece of a stream, and the last window stays open."""

    state: (
        Annotated[dict[str, Any] | None, Meta(description="null to start a stream, then the last reply's.")] | UnsetType
    ) = UNSET
    now: Annotated[datetime, Meta(tz=True, description="Closes the windows that end by this time.")] | None = None


class MomentsResult(Result, total=False):
    """A stream's reply also has its next `state`, and how many posts came too `late` for their window."""

    state: dict[str, Any]
    late: int


class Model(Struct):
    """The champion. `model` is the name that results carry, and `metrics` are from held-out events."""

    model: str
    name: str
    version: str
    run: str
    encoder: str
    synthetic: bool
    trained_on: dict[str, Any]
    metrics: dict[str, float | None]


class Error(Struct):
    """A sentence that names the cause and the remedy."""

    error: str
