"""Training the stance head, on replies as they are and as the openings of long comments."""

import numpy as np
import polars as pl
from keras import ops

from hearsay.encoders.encoder import Embeddings
from hearsay.posts.table import STANCES
from hearsay.scoring.cues import read_cues
from hearsay.scoring.reading import Reading, in_context
from hearsay.stories.layout import Floats
from hearsay.training.verifier.heads import Heads, History, Tensors, descend, squares
from hearsay.training.verifier.labels import UNKNOWN, classes, evened

_BALANCE = 0.7  # how far the rarer stances are weighted up to the others
_LONG_SHARE, _ASIDES = 0.3, 3  # of a reply's weight, what goes to it with this many mere comments after it


def train_stance(heads: Heads, threaded: pl.DataFrame, embeddings: Embeddings, reading: Reading) -> History:
    """With no label to learn from, the head stays as it is and the history is empty."""
    stances = np.where(reading.weights > 0, classes(threaded["stance"], STANCES), UNKNOWN)
    known = stances != UNKNOWN
    if not known.any():
        return []
    rows = np.isin(reading.layout.thread, reading.layout.thread[known])
    long_vectors, long_posts = _lengthened(threaded.filter(rows), embeddings[rows], stances[rows])
    inputs = {
        "vector": ops.concatenate([embeddings[known], long_vectors[known[rows]]]),
        "post": ops.concatenate([reading.posts[known], long_posts[known[rows]]]),
    }
    targets = np.tile(stances[known], 2)
    weights = np.outer([1 - _LONG_SHARE, _LONG_SHARE], evened(stances[known], _BALANCE)).ravel().astype(np.float32)

    def losses() -> Tensors:
        loss = ops.sum(weights * ops.sparse_categorical_crossentropy(targets, heads.stance_logits(inputs), True))
        penalty = heads.settings.penalties.stance * squares(heads.stance.kernel)
        return {"objective": loss + penalty, "stance_loss": loss / float(weights.sum())}

    return descend(losses, heads.stance.trainable_weights, heads.settings)


def _lengthened(threaded: pl.DataFrame, embeddings: Embeddings, stances: np.ndarray) -> tuple[Embeddings, Floats]:
    """The head's inputs when each reply goes on with other people's comments, which leave its stance as it was.

    A sentence vector is a mean over tokens, so that of texts joined is near the sum of theirs.
    """
    is_reply = threaded["depth"].to_numpy() > 0
    comments = np.flatnonzero(is_reply & (stances == STANCES.index("comment")))
    texts, vectors = threaded["text"].fill_null(""), embeddings.copy()
    following = np.searchsorted(comments, np.arange(len(threaded)), "right")
    for step in range(_ASIDES if len(comments) else 0):
        asides = comments[(following + step) % len(comments)]
        texts = texts.zip_with(pl.Series(~is_reply), texts + " " + threaded["text"].gather(asides))
        vectors[is_reply] += embeddings[asides[is_reply]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return vectors, in_context(threaded, read_cues(texts.to_frame("text"))[0], vectors)
