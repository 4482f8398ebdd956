"""The OpenAPI document, from the types that check the requests."""

from typing import Any

import msgspec

from hearsay.params.service import Service
from hearsay.service.answers import ENDPOINTS
from hearsay.service.messages import Error, Model, MomentsRequest

Schema = dict[str, Any]

DESCRIPTION = "Finds the moments that matter in a stream of posts, and says which rumours to check first."

# Fictional.
EXAMPLE_POSTS = [
    {"id": "1", "time": "2026-03-02T04:11:09Z", "text": "Hearing that the Mill Lane bridge has collapsed"},
    {"id": "2", "time": "2026-03-02T04:12:30Z", "text": "Is there a source for this?", "parent_id": "1"},
    {"id": "3", "time": "2026-03-02T04:14:02Z", "text": "Not true, I just drove over it", "parent_id": "1"},
]
_STREAM = {"posts": EXAMPLE_POSTS, "window": "5m", "detector": "every", "state": None, "now": "2026-03-02T04:20:00Z"}

_GUARD = {401: "The token is missing or wrong.", 403: "The caller is a web page, or is not on loopback."}
_REFUSALS = {
    408: "The body came too slowly.",
    413: "The body or its number of posts is over the limit.",
    415: "The body is not application/json.",
    422: "The body, an option or a text must change.",
    429: "The service is full. Try again after Retry-After seconds.",
    504: "The work took too long.",
}
_TEXT = {
    "/livez": "Whether the process is alive",
    "/readyz": "Whether the model is loaded",
    "/metrics": "Prometheus metrics",
}


def document(limits: Service) -> Schema:
    kinds = [Model, Error, *(kind for endpoint in ENDPOINTS.values() for kind in (endpoint.request, endpoint.result))]
    _, schemas = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schemas["Post"] = _post_schema(limits)
    paths: Schema = {}
    for path, (summary, request, result, *_) in ENDPOINTS.items():
        schemas[request.__name__]["properties"]["posts"]["maxItems"] = limits.max_posts
        examples = {"thread": {"posts": EXAMPLE_POSTS}} | ({"stream": _STREAM} if request is MomentsRequest else {})
        body = _json(request, examples={name: {"value": value} for name, value in examples.items()})
        operation = _operation(path, summary, _json(result), _GUARD | _REFUSALS)
        paths[path] = {"post": {**operation, "requestBody": {"required": True, "content": body}}}
    paths["/model"] = {"get": _operation("/model", "The model, its data and held-out figures", _json(Model), _GUARD)}
    for path, summary in _TEXT.items():
        paths[path] = {"get": _operation(path, summary, {"text/plain": {"schema": {"type": "string"}}}, _GUARD)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "hearsay", "version": "1", "description": DESCRIPTION},
        "servers": [{"url": "."}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(path: str, summary: str, content: Schema, refusals: dict[int, str]) -> Schema:
    responses = {str(status): {"description": why, "content": _json(Error)} for status, why in refusals.items()}
    return {
        "operationId": path.lstrip("/"),
        "summary": summary,
        "responses": {"200": {"description": summary, "content": content}, **responses},
    }


def _json(kind: type, **more: Schema) -> Schema:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}, **more}}


def _post_schema(limits: Service) -> Schema:
    """Loose on purpose: the readers decide what is usable, and report each post that is not."""
    strings = ("id", "event", "parent_id", "thread", "quote_of", "repost_of", "author", "lang", "url")
    row = {
        "title": "A row of the posts table",
        "type": "object",
        "required": ["time"],
        "properties": {
            "time": {"type": "string", "format": "date-time"},
            "text": {"type": ["string", "null"], "maxLength": limits.max_characters},
            **{name: {"type": ["string", "null"]} for name in strings},
            "author_verified": {"type": ["boolean", "null"]},
            "author_followers": {"type": ["integer", "null"]},
            "context": {"type": ["boolean", "null"]},
        },
    }
    return {"anyOf": [row, {"title": "An object as a platform gives it, or a row with other names", "type": "object"}]}
