"""Training the default model, `stories`."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import keras
import msgspec
import numpy as np
import polars as pl
from msgspec.structs import replace

from hearsay.encoders.encoder import WIDTH, Embeddings
from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.params import Params
from hearsay.params.verifier import Verifier
from hearsay.scoring.exports import Column, Input, Settings, run
from hearsay.scoring.scores import Trained
from hearsay.scoring.signals import OF_CONTEXT, TRAITS, WORDING, Signals
from hearsay.scoring.story_model import Features, StoryModel, features, smoothed
from hearsay.stories.layout import Floats, Indices, thread_numbers
from hearsay.stories.neighbours import event_graphs
from hearsay.training.verifier.calibration import calibrate
from hearsay.training.verifier.descent import EVERY_OFFSET, OFFSETS, trainer
from hearsay.training.verifier.labels import UNKNOWN, Labels, read_labels, targets
from hearsay.training.verifier.network import Heads
from hearsay.training.verifier.start import Start, write_weights

INNER_SPLITS = 3
# Under one L2 penalty, an input's scale sets how much it may count.
_POST = {
    **dict.fromkeys((*WORDING, "is_direct", "is_first"), 1),
    **{f"{place}_{cue}": 1 for place in ("parent", "first") for cue in OF_CONTEXT},
    **dict.fromkeys(("refuting", "retracting", "correcting", "rumour", "sourcing", "reward", "plot"), 2.5),  # rare
    **{"like_first": 2, "like_parent": 2, "echo": 4},
}
_SIMILAR = [*(f"{pool}_{name}" for pool in ("similar", "replies") for name in TRAITS), "similar_posts"]
_SIMILAR_SCALE = 0.2  # of a standard deviation


class Examples(NamedTuple):
    """All that the network learns from, which another seed can use again."""

    features: Features
    labels: Labels
    claim: Indices  # of each example
    inputs: dict[str, Input]
    matrices: dict[str, Floats]


def fit(
    threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int, start: Start | None = None
) -> Trained:
    examples = prepare(threaded, embeddings, params.verifier, start)
    return adapt(examples, params.verifier, seed, start) if start else learn(examples, params.verifier, seed)


def prepare(marked: pl.DataFrame, embeddings: Embeddings, params: Verifier, start: Start | None = None) -> Examples:
    labels = read_labels(marked)
    if start is None and (labels.veracity == UNKNOWN).all():
        raise InputError("No training thread that can be read has a `veracity`. Label some, or run `hearsay fetch`.")
    if not len(labels.row):
        raise InputError("No training post that can be read has a label. Label some more.")
    found = features(marked, embeddings, [event for event, _ in event_graphs(marked, embeddings, params.grouping)])
    claim = found.claims.of_thread[thread_numbers(marked)[labels.row]]
    inputs = start.settings.inputs if start else _inputs(found.of_claims, claim[labels.rumour != UNKNOWN])
    matrices = {name: each.matrix(found.of_posts, labels.row) for name, each in inputs.items()}
    for name, each in inputs.items():
        matrices[name][labels.is_first] = each.matrix(found.of_claims, claim[labels.is_first])
    return Examples(found, labels, claim, inputs, matrices)


def learn(examples: Examples, params: Verifier, seed: int) -> Trained:
    """Train once without each part of the events, to calibrate on that part, and then on all."""
    found, labels, claim, inputs, matrices = examples
    keras.utils.set_random_seed(seed)
    widths = {name: each.width for name, each in inputs.items()}
    heads = Heads(widths, params.network)
    train, network = trainer(heads, heads.penalty, OFFSETS, matrices, labels, seed), partial(_outputs, heads)

    split = _inner_splits(labels)
    rumour, veracity, suspect = np.zeros(len(claim)), np.zeros((len(claim), 3)), np.zeros(len(claim))
    for part in np.unique(split[split != UNKNOWN]):
        train(np.flatnonzero(split != part))
        outputs, unseen = run(network, inputs, found.of_claims, np.arange(len(found.claims.rows))), split == part
        rumour[unseen] = smoothed(outputs["detection"], found.claims, params.network.smoothing)[claim[unseen], 0]
        veracity[unseen], suspect[unseen] = outputs["veracity"][claim[unseen]], outputs["worth"][claim[unseen], 2]
    history = train(np.arange(len(claim)))

    taught = {
        "stance": (labels.stance != UNKNOWN).any(),
        "worth": (labels.worth != UNKNOWN).any(),
        "detection": (labels.rumour == 0).any(),
        "veracity": True,
    }
    rows = (labels.rumour != UNKNOWN) & (split != UNKNOWN)
    settings = Settings(
        heads=tuple(name for name in taught if taught[name]),
        inputs=inputs,
        smoothing=params.network.smoothing,
        calibration=calibrate(
            rumour[rows], veracity[rows], suspect[rows] * taught["worth"], labels.at(rows), params.verdicts
        ),
    )
    return Trained(StoryModel(network, settings), history, partial(_export, heads, widths, settings))


def adapt(examples: Examples, params: Verifier, seed: int, start: Start) -> Trained:
    """Move a trained model's heads towards the new labels, under a penalty on how far they go.

    Its inputs and calibration stay, since a few labels are too few to fit them again.
    """
    keras.utils.set_random_seed(seed)
    widths = {name: each.width for name, each in examples.inputs.items()}
    # Labels that are all of one class would only teach a head to say that of everything.
    tasks = [
        task for task, (classes, weights) in targets(examples.labels).items() if len(set(classes[weights > 0])) > 1
    ]
    heads = Heads.resumed(widths, replace(params.network, batches=params.adapting.batches), start.weights, tasks)

    def penalty() -> Any:
        return params.adapting.anchor * heads.distance(start.weights)

    # How common a class is among the stories labelled so far says little of the next ones.
    train = trainer(heads, penalty, EVERY_OFFSET, examples.matrices, examples.labels, seed)
    history = train(np.arange(len(examples.claim)))
    settings = start.settings
    return Trained(StoryModel(partial(_outputs, heads), settings), history, partial(_export, heads, widths, settings))


def _outputs(heads: Heads, given: dict[str, Floats]) -> dict[str, Floats]:
    return keras.tree.map_structure(np.asarray, heads(given))


def _inputs(signals: Signals, claims: Indices) -> dict[str, Input]:
    """Pooled signals are standardised over these claims. One that none of them has is left out."""
    similar = []
    for name in _SIMILAR:
        values = signals[name][claims]
        if len(known := values[~np.isnan(values)]) and known.std() > 1e-4:
            similar.append(Column(name, round(float(known.mean()), 5), round(_SIMILAR_SCALE / float(known.std()), 5)))
    return {
        "vector": Input((Column("vector", width=WIDTH),)),
        "post": Input(tuple(Column(name, 0, scale) for name, scale in _POST.items())),
        "is_first": Input((Column("is_first"),)),
        "meaning": Input((Column("meaning", width=WIDTH),)),
        "similar": Input(tuple(similar) or (Column("similar_posts", 0, 0),)),
    }


def _inner_splits(labels: Labels) -> Indices:
    """Events with labelled rumours take turns, largest first. With only one, none can be held out."""
    sizes = np.bincount(labels.event, labels.veracity != UNKNOWN)
    turn = np.argsort(np.argsort(-sizes, kind="stable")) % INNER_SPLITS
    return np.where((sizes > 0) & (np.count_nonzero(sizes) > 1), turn, UNKNOWN)[labels.event]


def _export(heads: Heads, widths: dict[str, int], settings: Settings, directory: Path) -> None:
    from hearsay.training.onnx_export import export_onnx

    export_onnx(heads, widths, directory / "verifier.onnx")
    write_weights({name: weight.numpy() for name, weight in heads.by_name().items()}, directory)
    write_atomically(directory / "verifier.json", msgspec.json.encode(settings) + b"\n")
