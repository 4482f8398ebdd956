"""The predictor of the default model. The same code runs its Keras network in a fold and its ONNX export in use."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.encoders.encoder import WIDTH, Embeddings
from hearsay.errors import HearsayError
from hearsay.folder import FORMAT, check_format
from hearsay.params.verifier import Grouping
from hearsay.posts.table import STANCES, VERACITIES
from hearsay.salience.model import Model as Salience
from hearsay.salience.model import load as load_salience
from hearsay.scoring.explanations import in_words, reason
from hearsay.scoring.judge import THREAD_SCHEMA
from hearsay.scoring.pooling import BEHAVIOUR, pool, smoothed
from hearsay.scoring.priorities import Ranking, newsiness, prioritise
from hearsay.scoring.reading import POST_WIDTH, read, rebuttals, total
from hearsay.scoring.scores import STANCE_SCHEMA, Scores
from hearsay.scoring.signals import SIGNALS
from hearsay.scoring.verdicts import VERDICTS, Calibration, calibrated, sigmoid
from hearsay.stories.background import Backgrounds
from hearsay.stories.layout import Floats

NEWSINESS = "newsiness.npz"  # the salience model that it was trained with, so that a new one cannot change it
# The first two have a row for each post and give `stance`. The others have one for each telling.
WIDTHS = {
    "vector": WIDTH,
    "post": POST_WIDTH,
    "meaning": WIDTH,
    "reaction": WIDTH + 1,
    "behaviour": len(BEHAVIOUR),
    "signals": len(SIGNALS),
}
_NO_ROWS = {name: np.zeros((0, width), np.float32) for name, width in WIDTHS.items()}
_ROWS_AT_ONCE = 1024  # bounds the memory of the layers between

Network = Callable[[dict[str, Floats]], dict[str, Floats]]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """verifier.json."""

    hearsay: int = FORMAT
    kind: str = "stories"
    heads: tuple[str, ...]  # those that had labels to learn from
    grouping: Grouping
    usual: tuple[float, ...]
    smoothing: float  # the share of a telling's detection logits that comes from related tellings
    calibrations: tuple[Calibration, ...]  # by situation
    ranking: Ranking


class StoryModel(NamedTuple):
    network: Network
    settings: Settings
    salience: Salience

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, backgrounds: Backgrounds | None = None) -> Scores:
        settings = self.settings
        grouped = threaded
        reading = read(grouped, embeddings, settings.grouping)
        stances = self.network(_NO_ROWS | {"vector": embeddings, "post": reading.posts})["stance"]
        usual = np.array(settings.usual, np.float32)
        inputs, situations, related = pool(total(reading, stances), reading.reactions, reading.tellings, usual)
        outputs = self.network(_NO_ROWS | inputs)
        del inputs

        rumour, worth = smoothed(outputs["detection"], related, settings.smoothing).T
        chances, verdicts = calibrated(settings.calibrations, situations, rumour, outputs["veracity"])
        rumours: list[float | None] = chances[:, 0].tolist()
        if "detection" not in settings.heads:
            chances[:, 0], rumours = 1, [None] * len(chances)
        newsy = newsiness(threaded["text"].gather(reading.tellings.first), self.salience)
        priorities, discounts = prioritise(sigmoid(worth), chances, newsy, reading.tellings, settings.ranking)
        described = zip(verdicts.tolist(), rumours, situations.tolist(), strict=True)
        reasons = [reason(verdict, rumour, at, settings.calibrations[at]) for verdict, rumour, at in described]
        signals = list(map(in_words, rumours, outputs["unusual"], outputs["doubt"], discounts))

        rows, telling = reading.layout.sources, reading.tellings.of_thread.tolist()
        names = (*VERDICTS, "undecided")
        threads = {
            "event": threaded["event"].gather(rows),
            "thread": threaded["thread"].gather(rows),
            "story": grouped["story"].gather(rows),
            "rumour": [rumours[number] for number in telling],
            **dict(zip(VERACITIES, chances[telling, 1:].T, strict=True)),
            "priority": priorities[telling],
            "verdict": [names[verdicts[number]] for number in telling],
            "reason": [reasons[number] for number in telling],
            "signals": _lists(signals).gather(telling),
        }
        stances = stances.copy()
        stances[rebuttals(reading)] = np.array(STANCES) == "deny"
        said = {
            "event": threaded["event"],
            "id": threaded["id"],
            "stance": [STANCES[place] for place in stances.argmax(1).tolist()],
            "confidence": stances.max(1),
        }
        return Scores(
            pl.DataFrame(threads, THREAD_SCHEMA),
            pl.DataFrame(said) if "stance" in settings.heads else STANCE_SCHEMA.to_frame(),
        )


def _lists(lists: list[list[str]]) -> pl.Series:
    """Given lists, Polars would make a series of each, at 6 kB apiece."""
    return pl.Series([msgspec.json.encode(items).decode() for items in lists]).str.json_decode(pl.List(pl.String))


def load(exported: Path) -> StoryModel:
    import onnxruntime

    content = (exported / "verifier.json").read_bytes()
    check_format(msgspec.json.decode(content).get("hearsay"), f"The model in {exported}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the network is too small to share out, and idle threads spin
    options.enable_cpu_mem_arena = False  # an arena would keep what the largest input needed
    session = onnxruntime.InferenceSession(exported / "verifier.onnx", options, providers=["CPUExecutionProvider"])
    if {given.name: given.shape[1] for given in session.get_inputs()} != WIDTHS:
        raise HearsayError(
            f"The model in {exported} reads other signals than this hearsay. "
            f"Move {exported.parent} aside, and train a model with `hearsay run`."
        )
    names = [output.name for output in session.get_outputs()]

    def network(inputs: dict[str, Floats]) -> dict[str, Floats]:
        count = -(-max(map(len, inputs.values())) // _ROWS_AT_ONCE)
        pieces = zip(*(np.array_split(rows, count) for rows in inputs.values()), strict=True)
        outputs = (session.run(names, dict(zip(inputs, piece, strict=True))) for piece in pieces)
        return dict(zip(names, map(np.concatenate, zip(*outputs, strict=True)), strict=True))

    return StoryModel(network, msgspec.json.decode(content, type=Settings), load_salience(str(exported / NEWSINESS)))
