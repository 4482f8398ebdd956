"""One download, with progress and retries."""

import time
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from hearsay.errors import HearsayError
from hearsay.folder import replacing
from hearsay.sources.limits import MEGABYTE

Progress = Callable[[str, int, int | None], None]  # what is being done, and its bytes so far and in all

PAUSES = (1, 4, 10)  # seconds before each retry
TIMEOUT = 30
LARGEST_BYTES = 512 * MEGABYTE  # ten times the largest archive
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)


def download(address: str, path: Path, progress: Progress | None) -> None:
    for pause in (*PAUSES, None):
        try:
            return _download_once(address, path, progress)
        except (OSError, HTTPException) as error:
            if pause is None or (isinstance(error, HTTPError) and error.code not in _WORTH_RETRYING):
                raise HearsayError(
                    f"{address} could not be downloaded ({error}). Try again, or save it as {path.name} in a folder "
                    "and pass that with --from."
                ) from error
            time.sleep(pause)


def _download_once(address: str, path: Path, progress: Progress | None) -> None:
    request = Request(address, headers={"User-Agent": "hearsay"})
    with urlopen(request, timeout=TIMEOUT) as response, replacing(path) as draft, draft.open("wb") as file:
        total = response.length
        while chunk := response.read(MEGABYTE // 4):
            file.write(chunk)
            if file.tell() > LARGEST_BYTES:
                raise HearsayError(f"{address} sends far more than {path.name} holds. Pass a copy with --from.")
            if progress:
                progress(f"Downloading {path.name}", file.tell(), total)
        if total is not None and file.tell() < total:
            raise IncompleteRead(b"", total - file.tell())
