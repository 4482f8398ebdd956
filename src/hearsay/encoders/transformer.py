"""A pretrained transformer on ONNX Runtime. A text's output never depends on what else is in the call."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hearsay.encoders.files import model_files
from hearsay.encoders.heap import trim
from hearsay.encoders.pretrained import Pretrained
from hearsay.encoders.tokens import Tokens, load_tokenizer
from hearsay.lookahead import map_ahead
from hearsay.params.encoder import EncoderParams

# Far more characters than a model's tokens cover: the rest need not be tokenised.
MAX_CHARACTERS = 2000
# Texts are tokenised, and sorted into batches of one length, this many at a time.
_SLICE = 2048
_BATCH_TOKENS = 256
# A caller has at most this many batches waiting for each core, so a large job cannot hold up a small one.
_WAITING = 8

Rows = NDArray[np.float32]
Pair = tuple[str, str]
Advance = Callable[[int], None]  # is told how many more texts are done


class Transformer:
    """It loads on first need, and threads may share it. The cores work on different batches."""

    def __init__(self, model: Pretrained, params: EncoderParams) -> None:
        self.model, self._folder, self._threads = model, params.folder, params.threads or cores()
        self._lock = threading.Lock()
        self._session: Any = None

    def load(self) -> None:
        with self._lock:
            if self._session is not None:
                return
            import onnxruntime

            files = model_files(self.model, self._folder)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            self._tokenise = load_tokenizer(self.model, files.tokenizer)
            self._session = onnxruntime.InferenceSession(files.network, options, providers=["CPUExecutionProvider"])
            trim()

    def vectors(self, texts: Sequence[str], advance: Advance | None = None) -> Rows:
        """The mean of each text's tokens, at unit length."""
        totals = self._run(texts, advance)
        return totals / np.linalg.norm(totals, axis=1, keepdims=True)

    def logits(self, pairs: Sequence[Pair], advance: Advance | None = None) -> Rows:
        """A classifier's row for each pair of texts. There must be at least one."""
        return self._run([(first[:MAX_CHARACTERS], second[:MAX_CHARACTERS]) for first, second in pairs], advance)

    def _run(self, texts: Sequence[str | Pair], advance: Advance | None) -> Rows:
        self.load()
        outputs = np.empty((0, 0), np.float32)
        batches = self._batches(texts)
        for rows, made in map_ahead(_pool(self._threads), self._run_batch, batches, _WAITING * self._threads):
            if not outputs.size:
                outputs = np.empty((len(texts), made.shape[1]), np.float32)
            outputs[rows] = made
            if advance:
                advance(len(rows))
        return outputs

    def _batches(self, texts: Sequence[str | Pair]) -> Iterator[dict[int, Tokens]]:
        """Tokens by row. The longest come first, so that the cores finish together."""
        for start in range(0, len(texts), _SLICE):
            numbered = enumerate(map(self._tokenise, texts[start : start + _SLICE]), start)
            longest_first = sorted(numbered, key=lambda item: -len(item[1].ids))
            for length, group in groupby(longest_first, key=lambda item: len(item[1].ids)):
                # The published int8 network takes its scales from the whole batch, so there each text runs alone.
                size = 1 if self.model.is_published_in_int8 else max(1, _BATCH_TOKENS // length)
                alike = list(group)
                yield from (dict(alike[first : first + size]) for first in range(0, len(alike), size))

    def _run_batch(self, batch: dict[int, Tokens]) -> tuple[list[int], Rows]:
        ids, type_ids = (np.array(rows, np.int64) for rows in zip(*batch.values(), strict=True))
        inputs = {"input_ids": ids, "token_type_ids": type_ids}
        if self.model.is_published_in_int8:
            inputs["attention_mask"] = np.ones_like(ids)
        # A classifier gives one row for each text, so the sum leaves its logits as they are.
        return list(batch), self._session.run(None, inputs)[0].sum(axis=1)


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """All models share one, so that together they ask for no more than the cores."""
    return ThreadPoolExecutor(threads, thread_name_prefix="encoder")
