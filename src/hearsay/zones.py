"""Time zones, as people name them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from hearsay.errors import InputError

# Hours from UTC, for the abbreviations that have one meaning.
_HOURS = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "NPT": 5.75, "ICT": 7, "WIB": 7, "HKT": 8, "SGT": 8},
    **{"JST": 9, "KST": 9, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"BRT": -3, "BRST": -2, "ART": -3, "COT": -5, "PET": -5, "EDT": -4, "MDT": -6, "PDT": -7, "AKST": -9, "AKDT": -8},
}
# These name other zones too, except in the dates of e-mail and RSS (RFC 822).
_NORTH_AMERICAN = {"EST": -5, "CST": -6, "CDT": -5, "MST": -7, "PST": -8}


def zone_named(name: str | None) -> tzinfo:
    """Europe/Paris or +05:30. None is UTC."""
    if not name:
        return UTC
    with suppress(KeyError, ValueError, OSError):
        if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?", name):
            length = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(length if offset[1] == "+" else -length)
        return ZoneInfo(name)
    raise InputError(f"--timezone {name} is not a time zone. Write it as Europe/Paris or +05:30.")


def zone_stated(name: str) -> str | None:
    """A file's zone under a name that `zone_named` takes. None if it is unknown, or has several meanings."""
    name = re.sub(r"^\((.*?)\).*|(?<=UTC) |(?<=GMT) ", r"\1", name)  # Windows writes (GMT+01:00) Paris
    if name in _HOURS and name not in ("WET", "CET", "EET"):  # which people also say in summer
        name = "{:+03.0f}:{:02.0f}".format(*divmod(_HOURS[name] * 60, 60))
    name = f"+{name}" if name.isdigit() and len(name) < 3 else name
    with suppress(InputError):
        return name if name not in _NORTH_AMERICAN and zone_named(name) else None
    return None


def offset_of(abbreviation: str, given: str | None, *, in_mail: bool) -> int | None:
    """Seconds from UTC, or None if neither the abbreviation nor the zone that the user gave settles it."""
    hours = (_HOURS | _NORTH_AMERICAN if in_mail else _HOURS).get(abbreviation)
    if hours is not None or not given:
        return None if hours is None else int(hours * 3600)
    zone = zone_named(given)
    seasons = [datetime(datetime.now(UTC).year, month, 1, tzinfo=zone) for month in (1, 7)]
    offsets = {time.tzname(): int((time.utcoffset() or timedelta()).total_seconds()) for time in seasons}
    # Many zones have no abbreviation in the database, and a fixed offset has none at all.
    unnamed = isinstance(zone, timezone) or (
        str(seasons[0].tzname())[0] in "+-" and abbreviation not in _NORTH_AMERICAN
    )
    return offsets.get(abbreviation, next(iter(offsets.values())) if unnamed and len(offsets) == 1 else None)
