"""Vectors kept on disk by the content of their texts, so that a second run embeds nothing."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hearsay.encoders.encoder import WIDTH, Embeddings, Encoder
from hearsay.encoders.pretrained import Pretrained
from hearsay.folder import Folder, write_atomically
from hearsay.params.encoder import EncoderParams

FORMAT = 1
_STORED = np.dtype([("key", "V16"), ("vector", "<f4", WIDTH)])


class CachedEncoder(Encoder):
    """An encoder that keeps its vectors in the working folder's cache, in one file for each slice of new texts."""

    def __init__(self, folder: Folder, params: EncoderParams) -> None:
        super().__init__(params)
        self._root = folder.cache / "embeddings"
        self._stored: dict[str, dict[bytes, Embeddings]] = {}  # by model; the vectors are mapped from their files

    def recall(self, model: Pretrained, keys: list[bytes], into: Embeddings) -> list[int]:
        if model.name not in self._stored:
            paths = sorted(self._directory(model).glob("[!.]*.npy"))  # drafts start with a dot
            self._stored[model.name] = {key: vector for path in paths for key, vector in _read(path).items()}
        stored = self._stored[model.name]
        for row, key in enumerate(keys):
            into[row] = stored.get(key, 0)
        return [row for row, key in enumerate(keys) if key not in stored]

    def keep(self, model: Pretrained, keys: list[bytes], vectors: Embeddings) -> None:
        shard = np.empty(len(keys), _STORED)
        shard["key"], shard["vector"] = keys, vectors
        content = io.BytesIO()
        np.save(content, shard)
        path = self._directory(model) / f"{hashlib.blake2b(b''.join(keys), digest_size=8).hexdigest()}.npy"
        write_atomically(path, content.getvalue())
        self._stored[model.name] |= _read(path)

    def _directory(self, model: Pretrained) -> Path:
        return self._root / f"v{FORMAT}-{model.name}"


def _read(path: Path) -> dict[bytes, Embeddings]:
    """A file that is cut or damaged is removed, so its texts are embedded again."""
    with suppress(ValueError, EOFError):
        shard: NDArray[Any] = np.asarray(np.load(path, mmap_mode="r"))
        if shard.dtype == _STORED and np.allclose(np.linalg.norm(shard["vector"], axis=1), 1, atol=1e-4):
            return dict(zip(shard["key"].tolist(), shard["vector"], strict=True))
    path.unlink(missing_ok=True)
    return {}
