"""The files of evidence in use. Each has an index of its own, which is made again only when the file changes."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hearsay.encoders.encoder import Encoder
from hearsay.encoders.multilingual import sentence_models
from hearsay.errors import InputError
from hearsay.evidence import store
from hearsay.evidence.index import Index, Saved, build_index, load_index, save_index
from hearsay.evidence.reading import DEFAULTS, for_evidence, problems, read_file
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.sources.ledger import ReadOptions

WORTH_SAVING = 200  # rows; the index of a smaller file named on the command line is made in less than a second


@dataclass(frozen=True)
class Shelf:
    """One file's index, and what could not be used of it."""

    content: str  # a digest
    index: Index
    notes: list[str]


class Library:
    def __init__(self, folder: Folder | None, files: Sequence[Path], options: ReadOptions, encoder: Encoder) -> None:
        self._folder, self._files, self._options, self._encoder = folder, list(files), options, encoder
        self._lock = threading.Lock()
        self._opened: dict[tuple[Path, int, int], Shelf] = {}
        for path in files:
            if not path.is_file():
                raise InputError(f"There is no file of evidence at {path}. For an address, use `hearsay evidence add`.")

    def stamp(self) -> tuple[tuple[Path, int, int], ...]:
        """Another value whenever a file has been added, changed or removed."""
        paths = {path.resolve(): path for path in [*self._files, *(store.files(self._folder) if self._folder else [])]}
        return tuple((path, *found) for path in paths.values() if (found := _size_and_time(path)))

    def shelves(self) -> list[Shelf]:
        stamps = self.stamp()
        with self._lock:
            self._opened = {stamp: self._opened.get(stamp) or self._open(stamp[0]) for stamp in stamps}
            return list(self._opened.values())

    def _open(self, path: Path) -> Shelf:
        is_given = path in self._files
        options = for_evidence(self._options) if is_given else DEFAULTS
        saved = store.index_of(path)
        if is_given:
            name = hashlib.blake2b(bytes(path.resolve()), digest_size=8).hexdigest()
            saved = (self._folder or Folder(Path())).cache / "evidence" / f"{name}.arrow"
        try:
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").hexdigest() + repr(options)
            earlier = load_index(saved)
            if earlier and earlier.source == f"{content} {sentence_models(self._encoder.params)}":
                return Shelf(content, earlier.index, earlier.notes)
            # An export of posts that merely lies in the folder was never said to come from a source that is trusted.
            read = read_file(path, options, posts=is_given)
        except (InputError, OSError) as error:
            if is_given:
                raise
            return Shelf("", build_index([], self._encoder), [f"Evidence was passed over: {error}"])
        index = build_index(read.entries, self._encoder, earlier.index if earlier else None)
        shelf = Shelf(content, index, [f"Evidence in {path.name}: {note}" for note in problems(read.tally)])
        source = f"{content} {sentence_models(self._encoder.params)}"  # the multilingual model may just have come
        if read.entries and self._folder and (len(read.entries) >= WORTH_SAVING or not is_given):
            save_index(saved, Saved(shelf.index, source, shelf.notes))
        return shelf


def index_folder(folder: Folder, params: Params) -> None:
    """Now, so that no later command has to wait for it."""
    Library(folder, [], DEFAULTS, Encoder(params.encoder)).shelves()


def _size_and_time(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_size, found.st_mtime_ns
