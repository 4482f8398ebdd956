"""One GET of an address that the user named: conditional, retried, and limited in size and time."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp

from hearsay.errors import HearsayError, InputError
from hearsay.sources.limits import MEGABYTE

PAUSES = (1, 4, 10)  # seconds before each retry
LONGEST_PAUSE = 60  # a server that asks for a longer one is left for the next time
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)


class Fetched(NamedTuple):
    """`content` is None if nothing has changed. `validators` are the headers that make the next request conditional."""

    content: bytes | None
    validators: dict[str, str]
    wait: float = 0  # seconds for which the server asked to be left alone
    charset: str | None = None


class FetchError(HearsayError):
    """`status` is the server's answer if it gave one, and `wait` the seconds for which it asked to be left alone."""

    def __init__(self, message: str, status: int | None = None, wait: float = 0) -> None:
        super().__init__(message)
        self.status, self.wait = status, wait


def fetch(
    address: str,
    validators: Mapping[str, str] | None = None,
    *,
    secrets: Mapping[str, str] | None = None,
    megabytes: float = 20,
    seconds: float = 30,
    pauses: Sequence[float] | None = None,
) -> Fetched:
    """`secrets` are headers for this server alone, so a request that has any follows no redirect.

    The limits hold for each try, and for the content as it is once decompressed. Call this outside any event loop.
    """
    check_address(address)
    pauses = list(PAUSES if pauses is None else pauses)
    while True:
        try:
            return asyncio.run(_get(address, dict(validators or {}), secrets or {}, megabytes, seconds))
        except FetchError as error:
            if not pauses or error.status not in (None, *_WORTH_RETRYING) or error.wait > LONGEST_PAUSE:
                raise
            time.sleep(max(pauses.pop(0), error.wait))


def check_address(address: str) -> None:
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web:
        raise InputError(f"{address.partition('?')[0]} is not a web address. Give one that begins with https://.")
    if parts.username or parts.password:
        raise InputError(f"The address at {parts.hostname} holds a password, which would be stored. Leave it out.")


async def _get(
    address: str, validators: dict[str, str], secrets: Mapping[str, str], megabytes: float, seconds: float
) -> Fetched:
    shown = address.partition("?")[0]  # a query may hold a token
    headers = {"User-Agent": "hearsay", **validators, **secrets}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=seconds), trust_env=True) as session,
            session.get(address, headers=headers, allow_redirects=not secrets) as response,
        ):
            status, wait = response.status, wait_asked(response.headers)
            if status == 304:
                return Fetched(None, validators, wait)
            if status >= 300:
                raise FetchError(f"{shown} answered {status}.", status, wait)
            content = bytearray()
            async for piece in response.content.iter_any():
                content += piece
                if len(content) > megabytes * MEGABYTE:
                    raise FetchError(f"{shown} sends more than the limit of {megabytes:g} MB.", status)
            asking = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
            given = {ask: response.headers.get(told, "") for ask, told in asking.items()}
            usable = {ask: value for ask, value in given.items() if value and value.isascii()}
            return Fetched(bytes(content), usable, wait, response.charset)
    except TimeoutError:
        raise FetchError(f"{shown} did not answer in full within {seconds:g} seconds.") from None
    except (aiohttp.ClientError, ValueError) as error:
        # The library's own message may repeat the request, with its secrets.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise FetchError(f"{shown} could not be fetched ({cause}).") from None


def wait_asked(headers: Mapping[str, str]) -> float:
    """Seconds, by `Retry-After` (RFC 9110, 10.2.3) or by a rate limit that is used up, as Mastodon tells it."""
    told = {name.lower(): value for name, value in headers.items()}
    with suppress(ValueError):
        if after := told.get("retry-after"):
            return int(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
        if told.get("x-ratelimit-remaining") == "0":
            return datetime.fromisoformat(told.get("x-ratelimit-reset", "")).timestamp() - time.time()
    return 0
