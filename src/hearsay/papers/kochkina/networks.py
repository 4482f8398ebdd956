"""Training branchLSTM, MTL2 and MTL3, which are one network with different heads."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.encoders.encoder import Embeddings
from hearsay.errors import InputError
from hearsay.folder import write_atomically
from hearsay.papers.branches import Settings, vote
from hearsay.papers.kochkina.batches import NO_LABEL, Batch, branch_batches, label, thread_batches
from hearsay.papers.kochkina.branch_network import Learner, learner_for
from hearsay.papers.kochkina.design import Design, design_of
from hearsay.papers.kochkina.objective import macro_f1_by_task
from hearsay.papers.kochkina.word_vectors import mean_word_vectors
from hearsay.papers.levels import forest_of
from hearsay.params import Params
from hearsay.params.paper import Paper
from hearsay.posts.threads import source_posts
from hearsay.scoring.scores import Scores, Trained
from hearsay.stories.layout import thread_numbers


@dataclass(frozen=True)
class TrainedNetwork:
    learner: Learner
    weights: list[np.ndarray]
    word2vec: str | None

    def predict(self, threaded: pl.DataFrame, embeddings: Embeddings, *context: object) -> Scores:
        with self.learner.lock:
            self.learner.network.set_weights(self.weights)
            return _scores(self.learner, threaded, _features(threaded, embeddings, self.word2vec))

    def export(self, directory: Path) -> None:
        from hearsay.training.onnx_export import export_onnx  # slow to import, and a fold never exports

        design = self.learner.design
        widths = {"vectors": design.width, "parent_state": design.state_width}
        with self.learner.lock:
            self.learner.network.set_weights(self.weights)
            export_onnx(self.learner.network, widths, directory / "verifier.onnx")
        settings = Settings(heads=design.heads, state_width=design.state_width)
        write_atomically(directory / "verifier.json", msgspec.json.encode(settings))


def fit(
    threaded: pl.DataFrame, embeddings: Embeddings, params: Params, seed: int, *, heads: tuple[str, ...]
) -> Trained:
    """The first head is the main task. Another with no label to learn from is left out, and so gives no answers."""
    paper, random = params.paper, np.random.default_rng(seed)
    known = threaded.select(**{head: label(head) != NO_LABEL for head in heads})
    if not known[heads[0]].any():
        raise InputError(f"No training post has a `{heads[0]}` label, which this model needs. Label more events.")
    heads = tuple(head for head in heads if known[head].any())
    teaches = pl.any_horizontal(label(head) != NO_LABEL for head in heads).any().over("event", "thread")
    useful = threaded.select(teaches).to_series().to_numpy()
    threaded = threaded.filter(useful)
    vectors = _features(threaded, embeddings[useful], paper.word2vec)
    aside = stopping_rows(threaded, paper.stopping_share, random)
    learner = learner_for(design_of(paper, vectors.shape[1], heads))
    epochs = shuffled_epochs(threaded.filter(~aside), vectors[~aside], learner.design, paper, random)
    with learner.lock:
        learner.restart(seed, paper.learning_rate)
        weights, history = _train(learner, epochs, threaded.filter(aside), vectors[aside], paper)
    network = TrainedNetwork(learner, weights, paper.word2vec)
    # The verifier is served with the sentence encoder, so a network on word vectors is for experiments only.
    return Trained(network, history, None if paper.word2vec else network.export)


def stopping_rows(threaded: pl.DataFrame, share: float, random: np.random.Generator) -> NDArray[np.bool_]:
    """A share of the stories of each veracity. Splitting a story would reward the epoch that remembers it best."""
    threads = source_posts(threaded).select("veracity", story=pl.struct("event", pl.coalesce("story", "thread")))
    story = threads["story"].rank("dense").to_numpy().astype(np.int64) - 1
    stories = threads.with_columns(story=story).unique("story", keep="first").sort("story")
    drawn = stories.with_columns(lot=random.permutation(len(stories))).select(
        pl.col("lot").rank().over("veracity") <= share * pl.len().over("veracity")
    )
    return drawn.to_series().to_numpy()[story][thread_numbers(threaded)]


def shuffled_epochs(
    threaded: pl.DataFrame, vectors: Embeddings, design: Design, paper: Paper, random: np.random.Generator
) -> Iterator[Iterable[Batch]]:
    """The batches of each epoch, without end. Those of threads are made once, and only their order changes."""
    if paper.batch_branches:
        return branch_batches(threaded, vectors, design, paper.batch_branches, random)
    threads = len(source_posts(threaded))
    count = max(paper.min_batches, math.ceil(threads / paper.batch_threads))
    batches = thread_batches(threaded, vectors, design, random.permutation(threads) % count)
    return ([same[number] for number in random.permutation(len(same))] for same in repeat(batches))


def _train(
    learner: Learner,
    epochs: Iterable[Iterable[Batch]],
    stopping: pl.DataFrame,
    vectors: Embeddings,
    paper: Paper,
) -> tuple[list[np.ndarray], list[dict[str, float]]]:
    """The weights of the best epoch on the stopping set, or of the last where there is no such set."""
    history, best, best_epoch, weights = [], -math.inf, 0, []
    for epoch, batches in enumerate(islice(epochs, paper.epochs)):
        losses = learner.epoch(batches)
        figures = {"loss": sum(losses.values())} | {f"{task}_loss": loss for task, loss in losses.items()}
        if len(stopping):
            by_task = macro_f1_by_task(_scores(learner, stopping, vectors), stopping)
            figures |= {f"stopping_{task}_macro_f1": figure for task, figure in by_task.items()}
            # A mean, since the paper's product stops moving as soon as one task is all right on a small set.
            figures["stopping_score"] = fmean(by_task.values())
        history.append(figures)
        if (score := figures.get("stopping_score", epoch)) > best:
            best, best_epoch, weights = score, epoch, learner.network.get_weights()
        elif epoch - best_epoch >= paper.patience:
            break
    return weights, history


def _scores(learner: Learner, threaded: pl.DataFrame, vectors: Embeddings) -> Scores:
    forest = forest_of(threaded)
    return vote(threaded, forest, learner.chances(forest, vectors))


def _features(threaded: pl.DataFrame, embeddings: Embeddings, word2vec: str | None) -> Embeddings:
    return mean_word_vectors(threaded["text"], Path(word2vec)) if word2vec else embeddings
