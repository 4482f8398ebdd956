"""The peer of `verify`: the plain encoder, then Keras `predict`. Reading and stories are hearsay's own.

python -m benchmarks.plain_verifier FILE prints its result.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.plain_encoder import PlainEncoder
from hearsay import params
from hearsay.analysis import verify_posts
from hearsay.cli.output import print_json
from hearsay.folder import Folder
from hearsay.result import Result
from hearsay.scoring.champion import load_champion
from hearsay.scoring.story_model import WIDTHS, StoryModel
from hearsay.sources import read
from hearsay.training.verifier.heads import Heads
from hearsay.training.verifier.labels import MOST_SPLITS


class PlainVerifier:
    """Only the champion's ONNX form is shipped, so the Keras network has its shape and fresh weights."""

    def __init__(self) -> None:
        self.params = params.load(Path())
        champion = load_champion(Folder(Path()), self.params)
        if not isinstance(champion.predictor, StoryModel):
            sys.exit(f"The peer is written for the model `stories`, and the champion is {champion.manifest.title}.")
        self.heads = Heads(MOST_SPLITS, self.params.verifier.network, seed=0)
        self.champion = champion._replace(
            encoder=PlainEncoder(), predictor=champion.predictor._replace(network=self._predict)
        )

    def verify(self, source: Any) -> Result:
        reading = read(source)
        return {"input": reading.tally, **verify_posts(reading.posts, self.champion, self.params)}

    def _predict(self, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """`predict` wants as many rows in the inputs that this pass does not use."""
        rows = max(map(len, inputs.values()))
        full = {name: x if len(x) else np.zeros((rows, WIDTHS[name]), np.float32) for name, x in inputs.items()}
        return self.heads.predict(full, batch_size=1024, verbose=0)


if __name__ == "__main__":
    print_json(PlainVerifier().verify(sys.argv[1]))
