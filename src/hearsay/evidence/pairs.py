"""The two networks that read a pair of texts together. Each is fetched and loaded only when first asked."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import log_softmax

from hearsay.encoders.pretrained import ENTAILMENT, RERANKER, Pretrained
from hearsay.encoders.transformer import Pair, Rows, Transformer
from hearsay.params.encoder import EncoderParams

PAIR_MODELS = (RERANKER, ENTAILMENT)
REMEMBERED = 20_000  # pairs, since a stream's stories are matched again and again
CONTRADICTS, ENTAILS, NEUTRAL = range(3)


@lru_cache(maxsize=1)
def pair_reader(params: EncoderParams) -> "PairReader":
    """Calls from one program share the networks."""
    return PairReader(params)


class PairReader:
    def __init__(self, params: EncoderParams) -> None:
        self._networks = {model.repository: Transformer(model, params) for model in PAIR_MODELS}
        self._remembered: OrderedDict[tuple[str, Pair], Rows] = OrderedDict()
        self._lock = threading.Lock()

    def relevance(self, pairs: Sequence[Pair]) -> Rows:
        """How well each second text answers the first, as a logit."""
        return self._logits(RERANKER, pairs).reshape(-1)

    def inference(self, pairs: Sequence[Pair]) -> Rows:
        """The log chances that each first text contradicts the second, entails it, or does neither."""
        return log_softmax(self._logits(ENTAILMENT, pairs), axis=1) if pairs else np.empty((0, 3), np.float32)

    def _logits(self, model: Pretrained, pairs: Sequence[Pair]) -> Rows:
        with self._lock:
            known = {pair: self._remembered.get((model.repository, pair)) for pair in pairs}
        if missing := [pair for pair, logits in known.items() if logits is None]:
            known.update(zip(missing, self._networks[model.repository].logits(missing), strict=True))
        with self._lock:
            for pair, logits in known.items():
                self._remembered[model.repository, pair] = np.array(logits)
                self._remembered.move_to_end((model.repository, pair))
            while len(self._remembered) > REMEMBERED:
                self._remembered.popitem(last=False)
        return np.array([known[pair] for pair in pairs], np.float32)
