"""Training the default model, `stories`. Whatever is chosen along the way is chosen on the training events alone."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import keras
import msgspec
import numpy as np
import polars as pl
from keras import ops

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.params import Params
from hearsay.params.verifier import Grouping, Verifier
from hearsay.salience.model import load as load_salience
from hearsay.scoring.judge import mark
from hearsay.scoring.pooling import Pooled, pool, smoothed
from hearsay.scoring.priorities import newsiness
from hearsay.scoring.reading import OF_ACCOUNTS, OF_REPLIES, Reading, Totals, read, total
from hearsay.scoring.scores import Trained
from hearsay.scoring.situations import SITUATIONS, Situation
from hearsay.scoring.story_model import NEWSINESS, WIDTHS, Settings, StoryModel
from hearsay.scoring.tellings import Tellings
from hearsay.scoring.verdicts import Chances, calibrated, sigmoid
from hearsay.stories.grouping import with_stories
from hearsay.stories.layout import Floats
from hearsay.training.verifier.calibration import by_situation
from hearsay.training.verifier.detection import train_detection
from hearsay.training.verifier.grouping import choose_grouping
from hearsay.training.verifier.heads import Heads, History
from hearsay.training.verifier.labels import UNKNOWN, Labels, read_labels
from hearsay.training.verifier.ranking import choose_ranking
from hearsay.training.verifier.stance import train_stance
from hearsay.training.verifier.veracity import train_veracity

_WHOLE_SHARE = 0.8  # of the threads' weight; the rest goes to views of them with something hidden
_HIDDEN_EVERY = 2  # one thread in this many is shown again in such a view


class Lessons(NamedTuple):
    """All that the detection and veracity heads learn from, which another seed or an ablation can use again."""

    grouping: Grouping
    tellings: Tellings
    labels: Labels
    views: list[Pooled]  # of every telling, by situation; the last hides nothing
    usual: Floats
    newsy: Chances
    stance_weights: list[Floats]
    stance_history: History


def fit(threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int) -> Trained:
    return learn(prepare(threaded, embeddings, params), params.verifier, seed)


def prepare(threaded: pl.DataFrame, embeddings: Embeddings, params: Params) -> Lessons:
    """Stories, the stance head, and each thread's signals. Nothing here is random."""
    marked = mark(threaded)
    grouping = choose_grouping(marked, embeddings, params.verifier.grouping)
    grouped = with_stories(marked, embeddings, grouping)
    reading = read(grouped, embeddings, grouping)
    labels = read_labels(grouped, reading)
    if (labels.veracity == UNKNOWN).all():
        raise InputError("No training thread in English has a `veracity`. Label some, or add PHEME: `hearsay fetch`.")
    heads = Heads(1, params.verifier.network, 0)
    history = train_stance(heads, grouped, embeddings, reading)
    totals = total(reading, np.asarray(ops.softmax(heads.stance_logits({"vector": embeddings, "post": reading.posts}))))
    usual = totals.sums.sum(0) / totals.weights.sum(0).clip(1e-9)
    views = [_view(situation, totals, reading, embeddings, usual) for situation in SITUATIONS]
    newsy = newsiness(grouped["text"].gather(reading.tellings.first), load_salience())
    return Lessons(grouping, reading.tellings, labels, views, usual, newsy, heads.stance.get_weights(), history)


def learn(lessons: Lessons, verifier: Verifier, seed: int) -> Trained:
    labels, whole = lessons.labels, lessons.views[-1]
    heads = Heads(int(labels.split.max()) + 1, verifier.network, seed)
    heads.adapt(whole.inputs)
    heads.stance.set_weights(lessons.stance_weights)

    inputs, rows, shares = _examples(lessons.views, labels, np.random.default_rng(seed))
    scaled, known = heads.scaled(inputs), labels.veracity[rows] != UNKNOWN
    smoothing, history = train_detection(heads, scaled, rows, shares, labels, whole)
    of_veracity = train_veracity(heads, np.asarray(scaled["signals"])[known], shares[known], labels.at(rows[known]))

    taught = {"stance": bool(lessons.stance_history), "detection": not labels.rumour.all(), "veracity": True}
    by_view = (_held_out(heads, view, labels, smoothing) for view in lessons.views)
    detection, veracity, situations = map(np.array, zip(*by_view, strict=True))
    # With no non-rumours to be wrong about, no verdict can be checked.
    rule = verifier.verdicts if taught["detection"] else None
    calibrations = by_situation(detection[..., 0], veracity, situations, labels, rule)
    chances, _ = calibrated(calibrations, situations[-1], detection[-1][:, 0], veracity[-1])
    ranking = choose_ranking(sigmoid(detection[-1][:, 1]), chances, lessons.newsy, lessons.tellings, labels)

    settings = Settings(
        heads=tuple(name for name in taught if taught[name]),
        grouping=lessons.grouping,
        usual=tuple(lessons.usual.tolist()),
        smoothing=smoothing,
        calibrations=calibrations,
        ranking=ranking,
    )
    for other in (of_veracity, lessons.stance_history):
        for figures, more in zip(history, other, strict=False):
            figures |= more
    for name in ("grouping", "ranking"):
        history[-1] |= {
            f"{name}_{key}": value for key, value in msgspec.structs.asdict(getattr(settings, name)).items()
        }
    predictor = StoryModel(lambda given: keras.tree.map_structure(np.asarray, heads(given)), settings, load_salience())
    return Trained(predictor, history, partial(_export, heads, settings))


def _view(situation: Situation, totals: Totals, reading: Reading, embeddings: Embeddings, usual: Floats) -> Pooled:
    """The tellings with or without their replies, their authors' data and the rest of their event."""
    replies, authors = Situation.REPLIES in situation, Situation.AUTHORS in situation
    seen = totals.hiding(OF_REPLIES & (not replies) | OF_ACCOUNTS & (not authors))
    tellings = reading.tellings if Situation.COMPANY in situation else reading.tellings.alone(embeddings)
    return pool(seen, reading.reactions * replies, tellings, usual)


def _examples(
    views: list[Pooled], labels: Labels, random: np.random.Generator
) -> tuple[dict[str, Floats], np.ndarray, Floats]:
    """Each labelled thread whole, and some again in a view drawn at random: the inputs, their threads and weights."""
    *partial_views, whole = views
    size = len(labels.telling)
    drawn = random.integers(len(partial_views) * _HIDDEN_EVERY, size=size)
    shown = [(whole, np.arange(size)), *((view, np.flatnonzero(drawn == n)) for n, view in enumerate(partial_views))]
    inputs = {
        name: np.concatenate([view.inputs[name][labels.telling[rows]] for view, rows in shown]) for name in whole.inputs
    }
    rows = np.concatenate([rows for _, rows in shown])
    shares = np.where(np.arange(len(rows)) < size, _WHOLE_SHARE, (1 - _WHOLE_SHARE) * _HIDDEN_EVERY)
    return inputs, rows, shares.astype(np.float32)


def _held_out(heads: Heads, view: Pooled, labels: Labels, smoothing: float) -> tuple[Floats, Floats, np.ndarray]:
    """Each thread's logits of detection and veracity, from the member that did not see its event, and its situation."""
    scaled, own = heads.scaled(view.inputs), (labels.telling, labels.split)
    detection = smoothed(np.asarray(heads.detection_logits(scaled)), view.related, smoothing)
    return detection[own], np.asarray(heads.veracity_logits(scaled))[own], view.situation[labels.telling]


def _export(heads: Heads, settings: Settings, directory: Path) -> None:
    from hearsay.training.onnx_export import export_onnx

    export_onnx(heads, WIDTHS, directory / "verifier.onnx")
    write_atomically(directory / NEWSINESS, load_salience().to_bytes())
    write_atomically(directory / "verifier.json", msgspec.json.format(msgspec.json.encode(settings)) + b"\n")
