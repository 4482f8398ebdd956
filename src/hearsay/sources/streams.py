"""A file as a stream of UTF-8 bytes, whatever it is compressed with, and that stream in blocks of whole lines."""

import codecs
import io
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from hearsay.errors import InputError
from hearsay.sources import limits
from hearsay.sources.ledger import Ledger

HEAD_BYTES = limits.MEGABYTE // 4
BLOCK_BYTES = 8 * limits.MEGABYTE
STANDARD_INPUT = Path("-")

COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"\x28\xb5\x2f\xfd": "zstandard",
    b"\x50\x2a\x4d\x18": "zstandard",  # pzstd begins with a skippable frame
    b"\xfd7zXZ\x00": "lzma",
    **{b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)},
}
ZSTD_WINDOW = 1 << 31  # the Reddit dumps need it


@contextmanager
def opened(path: Path | zipfile.Path, ledger: Ledger) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed. `peek` shows HEAD_BYTES of them."""
    with ExitStack() as stack:
        try:
            source: IO[bytes] = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
        if path == STANDARD_INPUT or not source.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(source, copy)
            source = copy
        source.seek(0)
        magic = source.read(10)
        source.seek(0)
        if module := next((name for start, name in COMPRESSIONS.items() if magic.startswith(start)), None):
            # A buffer this large meets the limit on expansion before any time is spent on parsing.
            source = io.BufferedReader(_Expanding(source, module, ledger), limits.FREE_EXPANSION_BYTES + HEAD_BYTES)
        yield io.BufferedReader(source, HEAD_BYTES)  # type: ignore[arg-type]


def held(content: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(content), HEAD_BYTES)


def as_utf8(stream: io.BufferedReader, ledger: Ledger) -> io.BufferedReader:
    """Text in the encoding that its byte-order mark or the user names, without that mark."""
    marked = stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if encoding := "utf-16" if marked and "32" not in (ledger.options.encoding or "") else ledger.options.encoding:
        try:
            stream = held(stream.read().decode(encoding).encode())
        except LookupError as error:
            raise InputError(f"--encoding {encoding} is not an encoding. Try utf-8, utf-16 or cp1252.") from error
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    return stream


def wrong_encoding(ledger: Ledger) -> str:
    return (
        f"{ledger.where()} is not text in the encoding {ledger.options.encoding or 'UTF-8'}. Name its encoding with "
        "--encoding: Excel saves CSV as cp1252 in the West."
    )


def next_block(stream: IO[bytes], ledger: Ledger) -> bytes:
    block = stream.read(BLOCK_BYTES)
    return block + next_line(stream, ledger) if len(block) == BLOCK_BYTES else block


def next_line(stream: IO[bytes], ledger: Ledger) -> bytes:
    line = stream.readline(limits.LINE_BYTES + 1)
    if len(line) > limits.LINE_BYTES:
        size = limits.LINE_BYTES // limits.MEGABYTE
        raise InputError(f"{ledger.where()} has a line of more than {size} MB. Write one post on each line.")
    return line


def whole(stream: IO[bytes], ledger: Ledger) -> bytes:
    content = io.BytesIO()
    while content.write(stream.read(BLOCK_BYTES)):
        check_whole_size(content.tell(), ledger)
    return content.getvalue()


def check_whole_size(size: int, ledger: Ledger) -> None:
    if size > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"{ledger.where()} must be read whole, and holds more than {limits.WHOLE_FILE_BYTES // limits.MEGABYTE:,} "
            "MB. Save it as JSON lines or CSV, which have no such limit."
        )


def check_expansion(packed: int, unpacked: int, ledger: Ledger) -> None:
    if unpacked > max(limits.FREE_EXPANSION_BYTES, limits.EXPANSION * packed):
        raise InputError(
            f"{ledger.where()} expands to more than {limits.EXPANSION} times its size, which no export does. "
            "If you trust it, decompress it first."
        )


class _Expanding(io.RawIOBase):
    """Decompresses within the limit. A collector that was killed leaves a file with no end, which is read so far."""

    def __init__(self, source: IO[bytes], module: str, ledger: Ledger) -> None:
        self.source, self.ledger, self.size, self.ended = source, ledger, 0, False
        library = import_module(module)
        self.errors = (OSError, zlib.error, getattr(library, "ZstdError", getattr(library, "LZMAError", OSError)))
        if module == "zstandard":
            decompressor = library.ZstdDecompressor(max_window_size=ZSTD_WINDOW)
            self.expanded = decompressor.stream_reader(source, read_across_frames=True, closefd=False)
        else:
            self.expanded = library.open(source)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view, filled = memoryview(buffer), 0
        try:
            while not self.ended and filled < len(view):
                count = self.expanded.readinto1(view[filled : filled + limits.MEGABYTE])
                filled, self.ended = filled + count, count == 0
        except EOFError:
            self.ended = True
            self.ledger.report(None, "the compressed file is cut off, and was read as far as it goes")
        except self.errors as error:
            raise InputError(f"{self.ledger.where()} is damaged ({error}). Copy or download it again.") from error
        self.size += filled
        check_expansion(self.source.tell(), self.size, self.ledger)
        return filled
