"""The predictor of the default model. The same code runs its Keras network in a fold and its ONNX export in use."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.errors import HearsayError
from hearsay.folder import FORMAT, check_format
from hearsay.params.verifier import Grouping
from hearsay.posts import STANCES, VERACITIES
from hearsay.verifier.encoder import WIDTH
from hearsay.verifier.judge import THREAD_SCHEMA
from hearsay.verifier.layout import Floats, Indices
from hearsay.verifier.reading import POST_WIDTH, Reading, read, total
from hearsay.verifier.scores import STANCE_SCHEMA, Embeddings, Scores
from hearsay.verifier.signals import DETECTION_POOLS, POOLED, SIGNALS, pool
from hearsay.verifier.verdicts import VERDICTS, Calibration, reason, sigmoid

# The first two have a row for each post and give `stance`. The others have one for each telling.
WIDTHS = {
    "vector": WIDTH,
    "post": POST_WIDTH,
    "meaning": WIDTH,
    "behaviour": len(DETECTION_POOLS) * len(POOLED),
    "signals": len(SIGNALS),
}
_NO_ROWS = {name: np.zeros((0, width), np.float32) for name, width in WIDTHS.items()}
_REPEAT = (0.1, 0.4)  # the similarities to a higher story at which a priority starts to fall, and has fallen in full
_REPEAT_DISCOUNT = 0.7
_NOTABLE_PULL = 0.04  # in log odds
_SIGNALS_SHOWN = 4

Network = Callable[[dict[str, Floats]], dict[str, Floats]]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """verifier.json."""

    hearsay: int = FORMAT
    kind: str = "stories"
    heads: tuple[str, ...]  # those that had labels to learn from
    grouping: Grouping
    usual: tuple[float, ...]
    calibrations: tuple[Calibration, ...]  # by situation


class StoryModel(NamedTuple):
    network: Network
    settings: Settings

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings) -> Scores:
        settings = self.settings
        reading = read(threaded, embeddings, settings.grouping)
        stances = self.network(_NO_ROWS | {"vector": embeddings, "post": reading.posts})["stance"]
        inputs, situations = pool(total(reading, stances), reading.tellings, np.array(settings.usual, np.float32))
        outputs = self.network(_NO_ROWS | inputs)

        chances, verdicts = np.empty((len(situations), 4)), np.empty(len(situations), np.intp)
        for situation in np.unique(situations):
            rows, calibration = situations == situation, settings.calibrations[situation]
            chances[rows] = calibration.chances(outputs["rumour"][rows, 0], outputs["veracity"][rows])
            verdicts[rows] = calibration.verdicts(chances[rows])
        if "detection" not in settings.heads:
            chances[:, 0] = 1
        priorities, repeats = _prioritise(sigmoid(outputs["worth"][:, 0]), chances, verdicts, reading)
        described = zip(verdicts.tolist(), chances.tolist(), situations.tolist(), strict=True)
        reasons = [reason(verdict, row, at, settings.calibrations[at]) for verdict, row, at in described]
        signals = [_in_words(*each) for each in zip(chances[:, 0], outputs["doubt"], repeats, strict=True)]

        rows, telling = reading.layout.sources, reading.tellings.of_thread.tolist()
        names = (*VERDICTS, "undecided")
        threads = {
            "event": threaded["event"].gather(rows),
            "thread": threaded["thread"].gather(rows),
            "story": threaded["cluster"].gather(rows),
            "rumour": chances[telling, 0] if "detection" in settings.heads else [None] * len(rows),
            **dict(zip(VERACITIES, chances[telling, 1:].T, strict=True)),
            "priority": priorities[telling],
            "verdict": [names[verdicts[number]] for number in telling],
            "reason": [reasons[number] for number in telling],
            "signals": [signals[number] for number in telling],
        }
        said = {"event": threaded["event"], "id": threaded["id"], "stance": [STANCES[at] for at in stances.argmax(1)]}
        return Scores(
            pl.DataFrame(threads, THREAD_SCHEMA),
            pl.DataFrame(said if "stance" in settings.heads else None, STANCE_SCHEMA),
        )


def load(exported: Path) -> StoryModel:
    import onnxruntime

    content = (exported / "verifier.json").read_bytes()
    check_format(msgspec.json.decode(content).get("hearsay"), f"The model in {exported}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the network is too small to share out, and idle threads spin
    session = onnxruntime.InferenceSession(exported / "verifier.onnx", options, providers=["CPUExecutionProvider"])
    if {given.name: given.shape[1] for given in session.get_inputs()} != WIDTHS:
        raise HearsayError(
            f"The model in {exported} reads other signals than this hearsay. Train it with `hearsay run`."
        )
    names = [output.name for output in session.get_outputs()]
    return StoryModel(
        lambda inputs: dict(zip(names, session.run(names, inputs), strict=True)),
        msgspec.json.decode(content, type=Settings),
    )


def _prioritise(
    worth: np.ndarray, chances: np.ndarray, verdicts: Indices, reading: Reading
) -> tuple[np.ndarray, np.ndarray]:
    """Each telling's priority, and how far it repeats a higher story: checking that one covers it too."""
    merit = np.sqrt(worth * chances[:, 0] * (1 - chances[:, 1]))
    graph, story = reading.tellings.graph, reading.layout.story[reading.layout.thread[reading.tellings.first]]
    own, other = np.repeat(np.arange(len(merit)), np.diff(graph.indptr)), graph.indices
    above = (merit[other] > merit[own]) & (story[other] != story[own])
    closest = np.maximum.reduceat(graph.data * above, graph.indptr[:-1])
    repeats = np.interp(closest, _REPEAT, (0, 1))
    return merit * (1 - _REPEAT_DISCOUNT * repeats), repeats


def _in_words(rumour: float, doubt: Floats, repeat: float) -> list[str]:
    """What moved a score. The veracity head is a sum, so `doubt` is each signal's exact part in it."""
    said = [f"Its wording, and how it and similar posts are received, give it a {rumour:.0%} chance of being a rumour."]
    if rumour >= 0.25:
        for place in np.argsort(-np.abs(doubt))[:_SIGNALS_SHOWN].tolist():
            signal, against = SIGNALS[place], doubt[place] > 0
            if abs(doubt[place]) >= _NOTABLE_PULL:
                finding = signal.more if against == signal.doubtful else signal.less
                said.append(f"{finding}, which makes it {'less' if against else 'more'} likely true.")
    if repeat >= 0.25:
        said.append("A similar story ranks higher, which lowers its priority.")
    return said
