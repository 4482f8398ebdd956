"""Who may call the service."""

import hmac
import ipaddress
import os
from typing import NamedTuple

from starlette.datastructures import Headers

from hearsay.errors import InputError
from hearsay.params.service import Service
from hearsay.service.refusals import Refusal

TOKEN = "HEARSAY_TOKEN"
GUARDED_ELSEWHERE = "HEARSAY_GUARDED_ELSEWHERE"
_REMEDY = (
    f"Set {TOKEN}. If something else guards the service, set {GUARDED_ELSEWHERE}=true "
    "or service.guarded_elsewhere in params.yaml."
)


class Guard(NamedTuple):
    token: str
    elsewhere: bool

    @classmethod
    def from_settings(cls, settings: Service) -> "Guard":
        """The token comes only from the environment, because params.yaml is committed and packed into the Bento."""
        elsewhere = settings.guarded_elsewhere or os.environ.get(GUARDED_ELSEWHERE, "").lower() in ("1", "true")
        return cls(os.environ.get(TOKEN, "").strip(), elsewhere)

    def check_address(self, host: str) -> None:
        """Refuse to listen on `host` unguarded."""
        if not (self.token or self.elsewhere or _is_loopback(host)):
            raise InputError(f"Other machines could reach the service on {host}. {_REMEDY}")

    def check_caller(self, headers: Headers, address: str) -> None:
        """Refuse other sites' pages, and unguarded calls that came in on an `address` beyond loopback."""
        host = headers.get("host", "")
        if not (self.token or self.elsewhere):
            # A page can point its own name at 127.0.0.1, so the name must be loopback's too.
            name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
            if not (_is_loopback(address) and _is_loopback(name)):
                raise Refusal(403, f"The service answers only as localhost. {_REMEDY}")
        site, origin = headers.get("sec-fetch-site"), headers.get("origin")
        foreign_origin = origin is not None and origin.partition("://")[2] != host and site != "same-origin"
        embedded = site in ("cross-site", "same-site") and headers.get("sec-fetch-dest") != "document"
        if foreign_origin or embedded:
            raise Refusal(403, "Web pages cannot call the service. Call it from your app's server.")

    def check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        right = scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), os.fsencode(self.token))
        if self.token and not right:
            raise Refusal(401, 'Send the token as "Authorization: Bearer TOKEN".', {"WWW-Authenticate": "Bearer"})


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
