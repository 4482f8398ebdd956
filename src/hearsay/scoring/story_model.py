"""The predictor of the default model. The same code runs its Keras network in a fold and its ONNX export in use."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from hearsay.encoders.encoder import Embeddings
from hearsay.folder import check_format
from hearsay.params.verifier import Verifier
from hearsay.posts.table import STANCES, VERACITIES
from hearsay.posts.text import copy_key
from hearsay.scoring import signals
from hearsay.scoring.claims import Claims, find_claims
from hearsay.scoring.exports import FORMAT, Network, Settings, open_network, run
from hearsay.scoring.migrations import from_format_1
from hearsay.scoring.priorities import Merits, rank
from hearsay.scoring.scores import STANCE_SCHEMA, Scores
from hearsay.scoring.stances import towards_claims
from hearsay.scoring.tallies import tally_stories
from hearsay.scoring.verdicts import sigmoid
from hearsay.stories.layout import Floats, lay_out, numbered, thread_numbers
from hearsay.stories.neighbours import EventGraph


class Features(NamedTuple):
    claims: Claims
    counts: Floats  # each post's weight: copies share one, and a post that cannot be read has none
    of_posts: signals.Signals
    of_claims: signals.Signals


def features(marked: pl.DataFrame, embeddings: Embeddings, graphs: list[EventGraph]) -> Features:
    claims = find_claims(marked, embeddings, graphs)
    claim = claims.of_thread[thread_numbers(marked)]
    wording = marked.select(pl.col("depth") == 0, copy_key(pl.col("text"))).iter_rows()
    copy = numbered(zip(claim.tolist(), wording, strict=True))
    counts = np.asarray(marked["unjudgeable"].is_null().to_numpy() / np.bincount(copy)[copy], np.float32)
    of_posts = signals.of_posts(marked, embeddings)
    return Features(claims, counts, of_posts, signals.of_claims(of_posts, claims, claim, counts))


def smoothed(logits: Floats, claims: Claims, share: float) -> Floats:
    return (1 - share) * logits + share * claims.mean(logits)


class StoryModel(NamedTuple):
    network: Network
    settings: Settings

    def predict(
        self, grouped: pl.DataFrame, embeddings: Embeddings, params: Verifier, graphs: list[EventGraph]
    ) -> Scores:
        heads, inputs, calibration = self.settings.heads, self.settings.inputs, self.settings.calibration
        claims, counts, of_posts, of_claims = features(grouped, embeddings, graphs)
        outputs = run(self.network, inputs, of_claims, np.arange(len(claims.rows)))

        layout = lay_out(grouped)
        stances = outputs["stance"][claims.of_thread[layout.thread]]
        if len(replies := np.flatnonzero(of_posts["is_first"] == 0)):
            stances[replies] = run(self.network, inputs, of_posts, replies)["stance"]
        stances = towards_claims(grouped, stances, params.stance) if "stance" in heads else np.zeros_like(stances)

        rumour, untrue = smoothed(outputs["detection"], claims, self.settings.smoothing).T
        chances = calibration.chances(rumour, outputs["veracity"])
        untrue = sigmoid(untrue) if "detection" in heads else 1 - chances[:, 1]
        worth = outputs["worth"] if "worth" in heads else None
        suspect, checkable = (untrue, np.ones_like(untrue)) if worth is None else (worth[:, 2], 1 - worth[:, 0])
        verdicts = calibration.verdicts(chances, suspect * ("worth" in heads), claims.event_size)

        own, firsts = claims.of_thread, grouped[layout.sources]
        names = firsts["story"].gather(np.unique(layout.story, return_index=True)[1])
        tally = tally_stories(grouped, layout, counts, stances, graphs)
        ranked = rank(names, layout, claims, Merits(untrue[own], suspect[own], checkable[own]), tally, params.priority)
        threads = firsts.select(
            "event",
            "thread",
            rumour=pl.Series(chances[own, 0]) if "detection" in heads else None,
            **{name: chances[own, 1 + place] for place, name in enumerate(VERACITIES)},
            verdict=verdicts.gather(own),
        )
        said = grouped.select(
            "event", "id", stance=pl.Series(STANCES).gather(stances.argmax(1)), confidence=stances.max(1)
        )
        return Scores(threads.hstack(ranked), said if "stance" in heads else STANCE_SCHEMA.to_frame())


def load(exported: Path) -> StoryModel:
    stored = msgspec.json.decode((exported / "verifier.json").read_bytes())
    if stored["hearsay"] == 1:
        settings = from_format_1(stored)
    else:
        check_format(stored["hearsay"], f"The model in {exported}", FORMAT)
        settings = msgspec.convert(stored, Settings)
    return StoryModel(open_network(exported / "verifier.onnx"), settings)
