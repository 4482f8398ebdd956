"""Requests that the service turns down, and the JSON of every reply."""

from collections.abc import Mapping

import msgspec
from starlette.responses import Response

from hearsay.service.messages import Error


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers

    def response(self) -> Response:
        return reply(Error(str(self)), self.status, self.headers)


def reply(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store", **(headers or {})}
    return Response(msgspec.json.encode(content), status, headers, "application/json")
