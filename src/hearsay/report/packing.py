"""Items for the page's script, as JSON lines, gzipped and in base64, and as many as there is room for."""

import base64
import zlib
from collections.abc import Iterable, Iterator

import msgspec

MOST_BYTES = 25_000_000  # of one pack before compression: what a phone unpacks and searches without a pause
_AT_ONCE = 50_000  # bytes between two measures of the compressed size
_GZIP = 31  # zlib's name for that framing
_ENDING = 20  # bytes that close the stream, at most


class Pack:
    def __init__(self) -> None:
        self.items = self.unpacked = 0
        self.packed = bytearray()
        self._compressor = zlib.compressobj(wbits=_GZIP)

    def add(self, lines: list[bytes], room: int) -> bool:
        """Take all the lines if they fit in `room` more bytes, and otherwise none."""
        content, compressor = b"".join(lines), self._compressor.copy()
        packed = compressor.compress(content) + compressor.flush(zlib.Z_SYNC_FLUSH)
        if not lines or len(packed) > room or self.unpacked + len(content) > MOST_BYTES:
            return False
        self.packed += packed
        self.items, self.unpacked, self._compressor = self.items + len(lines), self.unpacked + len(content), compressor
        return True

    @property
    def text(self) -> str:
        return base64.b64encode(self.packed + self._compressor.copy().flush()).decode()


def share(room: int, *lists: Iterable[object]) -> list[Pack]:
    """A pack of the first items of each list, in `room` characters together. The smallest pack grows first."""
    packs = [Pack() for _ in lists]
    growing = dict(zip(packs, map(_batches, lists), strict=True))
    while growing:
        pack = min(growing, key=lambda pack: len(pack.packed))
        left = room * 3 // 4 - sum(len(each.packed) + _ENDING for each in packs)
        if not pack.add(next(growing[pack], []), left):
            del growing[pack]
    return packs


def _batches(items: Iterable[object]) -> Iterator[list[bytes]]:
    lines: list[bytes] = []
    size = 0
    for item in items:
        lines.append(msgspec.json.encode(item) + b"\n")
        size += len(lines[-1])
        if size >= _AT_ONCE:
            yield lines
            lines, size = [], 0
    yield lines
