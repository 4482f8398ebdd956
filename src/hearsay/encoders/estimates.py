"""Static vectors: a model's vector for a text estimated from its tokens, by a fit to texts that it has read in full."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hearsay.encoders.encoder import Embeddings
from hearsay.encoders.files import model_files
from hearsay.encoders.pretrained import Pretrained
from hearsay.encoders.tokens import load_tokenizer

_RIDGE = 0.4
_STEPS = 10


class Estimator:
    """For a fixed list of texts from `prepare`."""

    def __init__(self, model: Pretrained, folder: str | None, texts: Sequence[str]) -> None:
        import onnx

        files = model_files(model, folder)
        tokenise = load_tokenizer(model, files.tokenizer)
        ids = [np.array(tokenise(text).ids, np.int32) for text in texts]
        used, columns = np.unique(np.concatenate(ids), return_inverse=True)
        lengths = np.array([len(each) for each in ids])
        weights = np.repeat(lengths**-0.5, lengths).astype(np.float32)
        self._bags = sparse.csr_array((weights, columns, np.r_[0, lengths.cumsum()]))
        # The network's own table of tokens is its largest tensor.
        table = max(onnx.load(files.network).graph.initializer, key=lambda tensor: np.prod(tensor.dims[:]))
        tokens = onnx.numpy_helper.to_array(table)[used].astype(np.float32)
        tokens -= tokens.mean(axis=0)
        self._tokens = tokens / np.linalg.norm(tokens, axis=1).mean()

    def estimate(self, known: NDArray[np.int64], vectors: Embeddings) -> Embeddings:
        """A vector for every text, given the `vectors` of the `known` ones, which are kept.

        Each token's vector is a linear map of the network's own, which covers the tokens that no known text has,
        plus a correction of its own.
        """
        bags, mean = self._bags[known], vectors.mean(axis=0)
        summed = bags @ self._tokens
        ridge = _RIDGE * np.eye(summed.shape[1], dtype=np.float32)
        table = self._tokens @ np.linalg.solve(summed.T @ summed + ridge, summed.T @ (vectors - mean))
        table += _least_squares(bags, vectors - mean - bags @ table)
        estimated: Embeddings = self._bags @ table
        estimated += mean
        estimated /= np.sqrt(np.vecdot(estimated, estimated))[:, None]
        estimated[known] = vectors
        return estimated


def _least_squares(bags: sparse.csr_array, targets: Embeddings) -> Embeddings:
    """Ridge regression by preconditioned conjugate gradients. SciPy's solvers take one column at a time."""
    holders = bags.T.tocsr()
    diagonal = (holders * holders).sum(axis=1)[:, None] + np.float32(_RIDGE)
    residual = holders @ targets
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = np.vdot(residual, direction)
    for _ in range(_STEPS):
        change = holders @ (bags @ direction) + _RIDGE * direction
        step = size / max(np.vdot(direction, change), 1e-20)
        solution += step * direction
        residual -= step * change
        scaled = residual / diagonal
        size, before = np.vdot(residual, scaled), size
        direction = scaled + size / max(before, 1e-20) * direction
    return np.asarray(solution)
