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
from hearsay.scoring.story_model import StoryModel
from hearsay.sources import read
from hearsay.training.verifier.network import Heads


class PlainVerifier:
    """Only the champion's ONNX form is shipped, so the Keras network has its shape and fresh weights."""

    def __init__(self) -> None:
        self.params = params.load(Path())
        champion = load_champion(Folder(Path()), self.params)
        if not isinstance(champion.predictor, StoryModel):
            sys.exit(f"The peer is written for the model `stories`, and the champion is {champion.manifest.title}.")
        widths = {name: each.width for name, each in champion.predictor.settings.inputs.items()}
        self.heads = Heads(widths, self.params.verifier.network)
        self.champion = champion._replace(
            encoder=PlainEncoder(), predictor=champion.predictor._replace(network=self._predict)
        )

    def verify(self, source: Any) -> Result:
        reading = read(source)
        return {"input": reading.tally, **verify_posts(reading.posts, self.champion, self.params)}

    def _predict(self, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return self.heads.predict(inputs, batch_size=1024, verbose=0)


if __name__ == "__main__":
    print_json(PlainVerifier().verify(sys.argv[1]))
