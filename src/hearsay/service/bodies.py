"""Reading a request's body within the limits."""

import asyncio

from starlette.requests import ClientDisconnect, Request

from hearsay.params.service import Service
from hearsay.service.refusals import Refusal


def declared_size(request: Request, limits: Service) -> int:
    """The most bytes that the body may have. Refuses one that is not JSON, or says that it is too large."""
    # A page can post any other type to another site without the browser asking that site first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, 'Send JSON, with "Content-Type: application/json".')
    declared = int(request.headers.get("content-length", limits.max_bytes))
    if declared > limits.max_bytes:
        raise _too_large(limits)
    return declared


async def receive_json(request: Request, limits: Service) -> bytes:
    return await receive(request, declared_size(request, limits), limits)


async def receive(request: Request, most: int, limits: Service) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.upload_seconds):
            async for piece in request.stream():
                body += piece
                if len(body) > most:
                    raise _too_large(limits)
    except (TimeoutError, ClientDisconnect):
        message = f"The body did not arrive within {limits.upload_seconds:g} seconds. Send it again."
        raise Refusal(408, message, {"Connection": "close"}) from None
    return bytes(body)


def _too_large(limits: Service) -> Refusal:
    return Refusal(413, f"The body is over {limits.max_bytes:,} bytes. Send less, or raise service.max_bytes.")
