"""The OpenAPI document, from the types that check the requests."""

from typing import Any

import msgspec
import polars as pl

from hearsay.params.service import Service
from hearsay.posts.table import COLUMNS
from hearsay.service.answers import ENDPOINTS
from hearsay.service.messages import Error, ServedModel

Schema = dict[str, Any]

DESCRIPTION = "Finds the moments that matter in a stream of posts, and says which rumours to check first."

# Fictional: a quiet half-hour, and then a rumour. Each has its minute, its text and the post that it answers.
_EXAMPLE = [
    ("03:41", "Still raining in Varrowmere", None),
    ("03:52", "The river is high at the weir tonight", None),
    ("04:03", "Buses are running late because of the rain", None),
    ("04:10", "Hearing that the Mill Lane bridge has collapsed", None),
    ("04:10", "BREAKING: Mill Lane bridge has collapsed into the river", None),
    ("04:11", "The Mill Lane bridge has collapsed, two cars in the water", None),
    ("04:11", "Is there a source for this?", "4"),
    ("04:12", "Reports say the Mill Lane bridge has collapsed", None),
    ("04:12", "Not true, I just drove over it", "4"),
    ("04:13", "Police have closed Harbour Road because of flooding", None),
    ("04:13", "This is fake, that photo is from another town", "5"),
    ("04:14", "Harbour Road is closed, use the bypass", None),
]
EXAMPLE_POSTS = [
    {"id": str(number), "time": f"2026-03-02T{minute}:00Z", "text": text} | ({"parent_id": parent} if parent else {})
    for number, (minute, text, parent) in enumerate(_EXAMPLE, 1)
]
_STREAM = {"posts": EXAMPLE_POSTS, "state": None, "now": "2026-03-02T04:20:00Z"}
_RUMOUR = {"a rumour": {"posts": EXAMPLE_POSTS}}
_EVIDENCE = [{"text": "The Mill Lane bridge has not collapsed.", "publisher": "Varrowmere police"}]
_CLAIM = {"text": "Mill Lane bridge has collapsed"}
EXAMPLES: dict[str, Schema] = {
    "/moments": _RUMOUR | {"the start of a stream": _STREAM},
    "/verify": _RUMOUR | {"with evidence": {"posts": EXAMPLE_POSTS, "evidence": _EVIDENCE}},
    "/analyse": _RUMOUR,
    "/lookup": {"with evidence": {**_CLAIM, "evidence": _EVIDENCE}, "a rumour": _CLAIM},
}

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
    "/livez": ("Whether the process is alive", "For a liveness probe. It needs no token."),
    "/readyz": ("Whether it can answer", "200 once the model is loaded and has answered. It needs no token."),
    "/metrics": ("Prometheus metrics", "Counts of posts, moments, verdicts and refusals, and the requests' times."),
}
_MODEL = ("The model in use", "Its name, what it was trained on, and its figures on events that it had not seen.")
_TYPES = {pl.String: "string", pl.Boolean: "boolean", pl.Int64: "integer", pl.Float64: "number"}


def document(limits: Service) -> Schema:
    kinds = [
        ServedModel,
        Error,
        *(kind for endpoint in ENDPOINTS.values() for kind in (endpoint.request, endpoint.result)),
    ]
    _, schemas = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schemas["Post"] = _post_schema(limits)
    paths: Schema = {}
    for path, (summary, description, request, result, *_) in ENDPOINTS.items():
        for field in schemas[request.__name__]["properties"].keys() & {"posts", "evidence"}:
            schemas[request.__name__]["properties"][field]["maxItems"] = limits.max_posts
        body = _json(request, examples={name: {"value": value} for name, value in EXAMPLES[path].items()})
        operation = _operation(path, summary, description, _json(result), _GUARD | _REFUSALS)
        paths[path] = {"post": {**operation, "requestBody": {"required": True, "content": body}}}
    paths["/model"] = {"get": _operation("/model", *_MODEL, _json(ServedModel), _GUARD)}
    for path, words in _TEXT.items():
        paths[path] = {"get": _operation(path, *words, {"text/plain": {"schema": {"type": "string"}}}, _GUARD)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "hearsay", "version": "1", "description": DESCRIPTION},
        "servers": [{"url": "."}],
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(path: str, summary: str, description: str, content: Schema, refusals: dict[int, str]) -> Schema:
    responses = {str(status): {"description": why, "content": _json(Error)} for status, why in refusals.items()}
    return {
        "operationId": path.lstrip("/"),
        "summary": summary,
        "description": description,
        "responses": {"200": {"description": summary, "content": content}, **responses},
    }


def _json(kind: type, **more: Schema) -> Schema:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}, **more}}


def _post_schema(limits: Service) -> Schema:
    """Loose on purpose: the readers decide what is usable, and report each post that is not."""
    fields: Schema = {
        name: {"type": [_TYPES.get(column.kind.base_type(), "string"), "null"], "description": f"{column.meaning}."}
        for name, column in COLUMNS.items()
        if not column.label
    }
    fields["time"] |= {"type": "string", "format": "date-time"}
    fields["text"]["maxLength"] = limits.max_characters
    row = {"title": "A row of the posts table", "type": "object", "required": ["time"], "properties": fields}
    return {"anyOf": [row, {"title": "An object as a platform gives it, or a row with other names", "type": "object"}]}
