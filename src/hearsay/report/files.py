"""A report's folder: its three files replaced as a set, and the sheets that people have edited left alone."""

import hashlib
import logging
import re
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from hearsay.analysis import Analysis
from hearsay.errors import InputError
from hearsay.folder import remove_drafts, replacing
from hearsay.report import page, sheet
from hearsay.sources.labels import Finding, read_findings
from hearsay.zones import zone_named

PAGE, RESULT = "report.html", "analysis.json"
_log = logging.getLogger("hearsay.report")
_SHEET = re.compile(r"stories(?:-([0-9]+))?\.(?:csv|xlsx)")


def write(analysis: Analysis, directory: Path) -> list[Path]:
    directory.mkdir(parents=True, exist_ok=True)
    lock = directory / ".lock"
    with FileLock(lock):
        try:
            return _write(analysis, directory)
        finally:
            lock.unlink(missing_ok=True)


def _write(analysis: Analysis, directory: Path) -> list[Path]:
    zone = zone_named(analysis.params.display.timezone)
    edited = [path for path in directory.iterdir() if _SHEET.fullmatch(path.name) and _is_edited(path)]
    stories = sheet.render(analysis.result["stories"], _findings(edited), zone)
    page_path, result_path, sheet_path = (directory / name for name in (PAGE, RESULT, _next_sheet(edited)))
    contents = {
        page_path: page.render(analysis, zone, _digest(stories)).encode(),
        sheet_path: stories,
        result_path: msgspec.json.encode(analysis.result) + b"\n",
    }
    for path in {*contents, *edited}:
        remove_drafts(path)
    # Three files cannot be renamed at once. The old page and sheet go first, and the stack puts the new result in place
    # before the other two. So wherever a kill falls, the files that are there belong together.
    with ExitStack() as drafts:
        for path, content in contents.items():
            drafts.enter_context(replacing(path)).write_bytes(content)
        page_path.unlink(missing_ok=True)
        sheet_path.unlink(missing_ok=True)
    return [page_path, result_path, sheet_path]


def _is_edited(path: Path) -> bool:
    """Whether a sheet differs by a byte from what was written, which the page records and the result implies."""
    content = path.read_bytes()
    with suppress(OSError), path.with_name(PAGE).open("rb") as written:
        if _digest(content).encode() in written.read(2_000):
            return False
    with suppress(OSError, ValueError, LookupError, TypeError):
        return content != sheet.render(msgspec.json.decode(path.with_name(RESULT).read_bytes())["stories"])
    return True


def _findings(edited: list[Path]) -> list[Finding]:
    """The sheet that was saved last comes last."""
    findings = []
    for path in sorted(edited, key=lambda path: (path.stat().st_mtime, _number(path))):
        try:
            findings += (found := read_findings(path, sheet.COLUMNS))
        except InputError as error:
            _log.warning(f"Note: nothing was carried over from an edited sheet. {error}")
            continue
        if any("\ufffd" in cell for finding in found for cell in finding.cells.values()):
            _log.warning(f"Note: {path} is not in UTF-8, so some letters were not carried over. Save it as CSV UTF-8.")
    return findings


def _next_sheet(edited: list[Path]) -> str:
    number = 1 + max((_number(path) for path in edited if path.suffix == ".csv"), default=0)
    return "stories.csv" if number == 1 else f"stories-{number}.csv"


def _number(path: Path) -> int:
    return int(path.stem.partition("-")[2] or 1)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
