"""Training the default model, `stories`: stance first, then detection and veracity on what it says of every reply."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import keras
import msgspec
import numpy as np
import polars as pl
from keras import ops

from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.params import Params
from hearsay.params.verifier import Verdicts, Verifier
from hearsay.posts import STANCES
from hearsay.training.stories.calibration import allow_verdicts, calibrate
from hearsay.training.stories.heads import Heads, Tensor, Tensors, descend, squares
from hearsay.training.stories.labels import (
    UNKNOWN,
    Labels,
    classes,
    detection_targets,
    evened,
    read_labels,
    veracity_weights,
)
from hearsay.training.veracity_search import train_veracity
from hearsay.verifier.judge import with_stories
from hearsay.verifier.layout import Floats
from hearsay.verifier.reading import OF_ACCOUNTS, OF_REPLIES, Totals, read, total
from hearsay.verifier.scores import Embeddings, Trained
from hearsay.verifier.signals import SITUATIONS, Pooled, pool
from hearsay.verifier.story_model import WIDTHS, Settings, StoryModel
from hearsay.verifier.tellings import Tellings
from hearsay.verifier.verdicts import Calibration

_STANCE_BALANCE = 0.7  # how far the rarer stances are weighted up to the others
_WHOLE_SHARE = 0.8  # of a thread's weight; the rest goes to a view of it with something hidden


class Lessons(NamedTuple):
    """All that the detection and veracity heads learn from, which an ablation can use again."""

    labels: Labels
    views: list[Pooled]  # of each labelled thread, by situation; the last hides nothing
    usual: Floats
    stance_weights: list[Floats] | None
    history: list[dict[str, float]]


def fit(threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int) -> Trained:
    return learn(prepare(threaded, embeddings, params), params.verifier, seed)


def prepare(threaded: pl.DataFrame, embeddings: Embeddings, params: Params) -> Lessons:
    """The stance head, and each thread's signals. Nothing here is random."""
    grouped = with_stories(threaded, embeddings, params)
    reading = read(grouped, embeddings, params.verifier.grouping)
    labels = read_labels(grouped, reading)
    if (labels.veracity == UNKNOWN).all():
        raise InputError("No training thread in English has a `veracity`. Label some, or add PHEME: `hearsay fetch`.")
    heads, posts = Heads(1, params.verifier.network, 0), {"vector": embeddings, "post": reading.posts}
    stances = np.where(reading.weights > 0, classes(grouped["stance"], STANCES), UNKNOWN)
    history = _train_stance(heads, posts, stances) if (stances != UNKNOWN).any() else []
    totals = total(reading, np.asarray(ops.softmax(heads.stance_logits(posts))))
    usual = totals.sums.sum(0) / totals.weights.sum(0).clip(1e-9)
    views = _views(totals, reading.tellings, reading.tellings.alone(embeddings), usual, labels)
    return Lessons(labels, views, usual, heads.stance.get_weights() if history else None, history)


def learn(lessons: Lessons, verifier: Verifier, seed: int) -> Trained:
    labels = lessons.labels
    heads = Heads(int(labels.split.max()) + 1, verifier.network, seed)
    heads.adapt(lessons.views[-1].inputs)
    if lessons.stance_weights:
        heads.stance.set_weights(lessons.stance_weights)
    history = _train_threads(heads, lessons, np.random.default_rng(seed))
    for figures, of_stance in zip(history, lessons.history, strict=False):
        figures |= of_stance

    taught = {"stance": bool(lessons.stance_weights), "detection": not labels.rumour.all(), "veracity": True}
    settings = Settings(
        heads=tuple(name for name in taught if taught[name]),
        grouping=verifier.grouping,
        usual=tuple(lessons.usual.tolist()),
        # With no non-rumours to be wrong about, no verdict can be checked.
        calibrations=tuple(_calibrations(heads, lessons, verifier.verdicts if taught["detection"] else None)),
    )
    predictor = StoryModel(lambda inputs: keras.tree.map_structure(np.asarray, heads(inputs)), settings)
    return Trained(predictor, history, partial(_export, heads, settings))


def _views(totals: Totals, together: Tellings, alone: Tellings, usual: Floats, labels: Labels) -> list[Pooled]:
    """The labelled threads with and without their replies, their authors' data and the rest of their event."""
    views = []
    for situation in range(SITUATIONS):
        replies, authors, company = (bool(situation >> bit & 1) for bit in range(3))
        seen = totals.hiding(OF_REPLIES & (not replies) | OF_ACCOUNTS & (not authors))
        inputs, situations = pool(seen, together if company else alone, usual)
        views.append(Pooled({name: rows[labels.telling] for name, rows in inputs.items()}, situations[labels.telling]))
    return views


def _train_stance(heads: Heads, posts: Tensors, stances: np.ndarray) -> list[dict[str, float]]:
    known = stances != UNKNOWN
    inputs = {name: ops.convert_to_tensor(rows[known]) for name, rows in posts.items()}
    weights = evened(stances[known], _STANCE_BALANCE)

    def losses() -> Tensors:
        loss = ops.sum(weights * ops.sparse_categorical_crossentropy(stances[known], heads.stance_logits(inputs), True))
        penalty = heads.settings.penalties.stance * squares(heads.stance.kernel)
        return {"objective": loss + penalty, "stance_loss": loss / len(weights)}

    return descend(losses, heads.stance.trainable_weights, heads.settings)


def _train_threads(heads: Heads, lessons: Lessons, random: np.random.Generator) -> list[dict[str, float]]:
    """Each thread is seen whole, and in one other view drawn at random."""
    size = len(lessons.labels.story)
    drawn = random.integers(SITUATIONS - 1, size=size)
    rows = np.concatenate([np.arange(size), *(np.flatnonzero(drawn == view) for view in range(SITUATIONS - 1))])
    shown = [lessons.views[-1].inputs] + [
        {name: values[drawn == number] for name, values in view.inputs.items()}
        for number, view in enumerate(lessons.views[:-1])
    ]
    scaled = heads.scaled({name: np.concatenate([inputs[name] for inputs in shown]) for name in shown[0]})
    labels = lessons.labels.at(rows)
    share = np.repeat([_WHOLE_SHARE, 1 - _WHOLE_SHARE], size).astype(np.float32)[:, None]
    detection = _train_detection(
        heads, scaled, labels, share, [part[rows] for part in detection_targets(lessons.labels)]
    )
    known = labels.veracity != UNKNOWN
    weights = (veracity_weights(lessons.labels)[rows] * share[:, 0])[known]
    veracity = train_veracity(heads, np.asarray(scaled["signals"])[known], labels.at(known), weights)
    return [first | second for first, second in zip(detection, veracity, strict=True)]


def _train_detection(
    heads: Heads, scaled: Tensors, labels: Labels, share: Floats, targets_and_weights: list[Floats]
) -> list[dict[str, float]]:
    targets, by_output = (np.repeat(part[:, None], heads.members, axis=1) for part in targets_and_weights)
    unseen = labels.split[:, None] == np.arange(heads.members)
    layers = (heads.of_meaning, heads.of_behaviour, heads.hidden)

    def losses() -> Tensors:
        loss = ops.sum(by_output * ops.binary_crossentropy(targets, heads.detection_logits(scaled), True), axis=-1)
        penalty = squares(heads.of_hidden) + sum(squares(layer.kernel) for layer in layers)
        return {
            "objective": ops.sum(loss * (share * ~unseen)) + heads.settings.penalties.detection * penalty,
            "detection_loss": _mean(loss, share * ~unseen),
            "detection_validation_loss": _mean(loss, share * unseen),
        }

    return descend(losses, [heads.of_hidden, *(weight for layer in layers for weight in layer.weights)], heads.settings)


def _calibrations(heads: Heads, lessons: Lessons, rule: Verdicts | None) -> Iterator[Calibration]:
    """By situation. Each thread is scored, in every view, by the member that did not train on its event."""
    rows, split = np.arange(len(lessons.labels.split)), lessons.labels.split
    by_view = [
        (
            np.asarray(heads.detection_logits(scaled))[rows, split, 0],
            np.asarray(heads.veracity_logits(scaled))[rows, split],
        )
        for scaled in (heads.scaled(view.inputs) for view in lessons.views)
    ]
    rumour, veracity = map(np.concatenate, zip(*by_view, strict=True))
    labels = lessons.labels.at(np.tile(rows, SITUATIONS))
    situations = np.concatenate([view.situation for view in lessons.views])
    # Situations that differ in replies or authors share their curves, so that one more reply cannot make chances jump.
    for has_company, alike in enumerate(np.split(np.arange(SITUATIONS), 2)):
        chosen = np.isin(situations, alike)
        curves = calibrate(rumour[chosen], veracity[chosen], labels.at(chosen))
        for own in (situations == situation for situation in alike):
            chances = curves.chances(rumour[own], veracity[own])
            # For threads scored alone, thresholds that met the rule here were right 64% of the time on the next event.
            yield allow_verdicts(curves, chances, labels.at(own), rule) if rule and has_company else curves


def _export(heads: Heads, settings: Settings, directory: Path) -> None:
    from hearsay.training.onnx_export import export_onnx

    export_onnx(heads, WIDTHS, directory / "verifier.onnx")
    write_atomically(directory / "verifier.json", msgspec.json.format(msgspec.json.encode(settings)) + b"\n")


def _mean(losses: Tensor, weights: Floats) -> Tensor:
    return ops.sum(losses * weights) / max(float(weights.sum()), 1e-9)
