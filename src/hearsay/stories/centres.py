"""Each story's mean vector, for finding the stories nearest to a claim."""

import numpy as np

from hearsay.encoders.encoder import Embeddings

_AT_ONCE = 256  # bounds the memory of a search


class Centres:
    def __init__(self) -> None:
        self._stories: list[str] = []
        self._rows: dict[str, int] = {}
        self._vectors: Embeddings = np.zeros((0, 0), np.float32)
        self._squares: Embeddings = np.zeros(0, np.float32)

    def of(self, stories: list[str]) -> Embeddings:
        return self._vectors[[self._rows[story] for story in stories]]

    def set(self, story: str, vector: Embeddings) -> None:
        if (row := self._rows.setdefault(story, len(self._stories))) == len(self._stories):
            self._stories.append(story)
        if row == len(self._vectors):
            self._vectors = np.resize(self._vectors, (2 * row + 1, len(vector)))
            self._squares = np.resize(self._squares, 2 * row + 1)
        self._vectors[row], self._squares[row] = vector, vector @ vector

    def discard(self, story: str) -> None:
        if (row := self._rows.pop(story, None)) is not None and (last := self._stories.pop()) != story:
            self._stories[row], self._rows[last] = last, row
            self.set(last, self._vectors[len(self._stories)])

    def nearest(self, vectors: Embeddings, topic: Embeddings, count: int, least: float = -np.inf) -> list[str]:
        """The `count` nearest to each vector, by a cosine of `least` or more once the event's `topic` is taken out."""
        size = len(self._stories)
        if not (size and len(vectors)):
            return []
        centres, found = self._vectors[:size], []
        lengths = np.sqrt((self._squares[:size] - 2 * (centres @ topic) + topic @ topic).clip(1e-9))
        for start in range(0, len(vectors), _AT_ONCE):
            claims = vectors[start : start + _AT_ONCE] - topic
            claims /= np.linalg.norm(claims, axis=1, keepdims=True).clip(1e-9)
            cosines = (claims @ centres.T - (claims @ topic)[:, None]) / lengths
            best = np.argpartition(cosines, -min(count, size))[:, -count:]
            found.append(best[np.take_along_axis(cosines, best, 1) >= least])
        return [self._stories[row] for row in np.unique(np.concatenate(found))]
