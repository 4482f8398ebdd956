"""A user's gazetteer: a table of names and coordinates, as CSV or xlsx."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from hearsay.errors import InputError
from hearsay.places.names import key_of
from hearsay.sources.formats import delimited
from hearsay.sources.ledger import EmptyError, Ledger, ReadOptions, quoted
from hearsay.sources.streams import as_utf8, opened, whole
from hearsay.sources.tables.rows import LINE

MOST_ROWS = 200_000
_HEADERS = {
    "name": ("name", "place", "placename"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "lng", "long", "longitude"),
}
_DEGREES = re.compile(r"([-+]?\d{1,3}(?:\.\d+)?(?:E[-+]\d+)?)\s*°?\s*([NSEW]?)")


def read_gazetteer(path: Path) -> list[tuple[str, float, float]]:
    """One bad row refuses the table, as a wrong pin is worse than none."""
    ledger = Ledger(ReadOptions(), file=str(path))
    if not path.is_file():
        raise InputError(f"There is no gazetteer at {path}. Mend the path, or set places.gazetteer to null.")
    try:
        rows = list(dict.fromkeys(_rows(path, ledger)))
    except UnicodeError as error:
        raise InputError(f"{path} is not in UTF-8. Save it as CSV UTF-8, or as xlsx.") from error
    except EmptyError:
        rows = []
    if ledger.faults or not rows:
        raise InputError(f"{path} is no gazetteer: {ledger.first_fault or 'it has no rows'}. Mend it.")
    return rows


def _rows(path: Path, ledger: Ledger) -> Iterator[tuple[str, float, float]]:
    with opened(path, ledger) as stream:
        content = whole(stream, ledger)
    if content.startswith(b"PK\x03\x04"):
        from hearsay.sources.formats import workbook

        batches = workbook.read_cells(content, _score, ledger)
    else:
        batches = delimited.read_cells(as_utf8(io.BufferedReader(io.BytesIO(content)), ledger), _score, ledger)
    count = 0
    for cells in batches:
        if len(headers := _choose(cells.columns)) < len(_HEADERS):
            found = ", ".join(quoted(header) for header in cells.columns[:20] if header != LINE)
            raise InputError(f"{path} is no gazetteer: its columns are {found}. It needs name, lat and lon.")
        if (count := count + len(cells)) > MOST_ROWS:
            raise InputError(f"{path} has more than {MOST_ROWS:,} rows. Keep those of the area that you follow.")
        for line, name, lat, lon in cells.select(LINE, *headers).iter_rows():
            where, name = ledger.where(line), " ".join(str(name or "").split())
            if not key_of(name) or len(name) > 200:
                raise InputError(f"{where}: the name must have a letter or a digit, and at most 200 characters.")
            yield name, _degrees(lat, "lat", where), _degrees(lon, "lon", where)


def _choose(headers: Sequence[str]) -> list[str]:
    spelt = {key_of(header): header for header in reversed(headers) if header != LINE}
    options = ([spelt[name] for name in names if name in spelt] for names in _HEADERS.values())
    return [found[0] for found in options if found]


def _score(cells: Sequence[str]) -> int:
    return len(_choose(cells))


def _degrees(cell: object, column: str, where: str) -> float:
    most, sides = (90, "NS") if column == "lat" else (180, "EW")
    typed = "" if cell is None else str(cell).strip()
    found = _DEGREES.fullmatch(typed.upper().replace(",", ".").replace("−", "-"))
    if not found or abs(float(found[1])) > most or found[2] not in sides:
        raise InputError(f"{where}: {column} {quoted(typed)} is not in degrees from -{most} to {most}, such as 51.5.")
    return -abs(float(found[1])) if found[2] == sides[1] else float(found[1])
