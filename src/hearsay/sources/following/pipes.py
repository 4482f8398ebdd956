"""A pipe, read without ever waiting long."""

import os
import queue
import threading
from collections.abc import Mapping

from hearsay.sources.following.rows import Piece, Rows
from hearsay.sources.limits import MEGABYTE

PATIENCE = 0.1  # seconds
QUEUED_READS = 64


class Pipe:
    """A thread does the waiting, so that the reader can see to its clock meanwhile."""

    def __init__(self, descriptor: int, columns: Mapping[str, str]) -> None:
        self.ended = False
        self._rows = Rows(columns)
        self._reads: queue.Queue[bytes] = queue.Queue(QUEUED_READS)
        threading.Thread(target=self._fill, args=[descriptor], daemon=True).start()

    def read(self, size: int) -> Piece | None:
        """About `size` bytes at most, or None if no whole row has come."""
        while True:
            content = self._gather(size)
            self._rows.add(content)
            if (piece := self._rows.take(self.ended)) or not content:
                return piece

    def _gather(self, size: int) -> bytes:
        content = bytearray()
        while len(content) < size and not self.ended:
            try:
                more = self._reads.get(timeout=0.002 if content else PATIENCE)
            except queue.Empty:
                break
            content += more
            self.ended = not more
        return bytes(content)

    def _fill(self, descriptor: int) -> None:
        try:
            while content := os.read(descriptor, MEGABYTE // 8):
                self._reads.put(content)
        finally:
            self._reads.put(b"")
