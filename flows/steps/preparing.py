"""From files to a data set that can be trained on: ingest, validate, features."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np
import polars as pl
from prefect.artifacts import create_table_artifact

from hearsay import sources
from hearsay.desk.labels import store_in
from hearsay.encoders.cache import CachedEncoder
from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL, Pretrained
from hearsay.encoders.transformer import Advance
from hearsay.errors import InputError
from hearsay.evaluation import splits
from hearsay.flows.steps.tasks import gather, log, retried_step, step
from hearsay.folder import Folder, write_atomically
from hearsay.params import Params, override
from hearsay.params.encoder import EncoderParams
from hearsay.posts.threads import build_threads
from hearsay.result import InputTally
from hearsay.sources import ReadOptions
from hearsay.sources.labels import apply_labels
from hearsay.sources.merging import in_order
from hearsay.training import datasets
from hearsay.training.provenance import digest, source_hash, table_hash
from hearsay.training.release.lineage import find_start
from hearsay.training.verifier.start import Start

if TYPE_CHECKING:
    from hearsay.training.expectations import ExpectationResult

TEXTS_A_TASK = 512


class Ingested(msgspec.Struct, frozen=True):
    posts: pl.DataFrame
    tally: InputTally
    hash: str


class Validated(msgspec.Struct, frozen=True):
    """`result` is the file that lists every expectation and how it fared."""

    threaded: pl.DataFrame
    result: Path
    start: Start | None = None


class Prepared(NamedTuple):
    """`params` names the protocol that suits the labels. `subject` is what a report should be about."""

    params: Params
    dataset: datasets.Dataset
    validation: Path
    subject: Ingested


def prepare(folder: Folder, files: list[Path], reading: ReadOptions, labels: Path | None, params: Params) -> Prepared:
    """The steps before the folds, for a run that learns from every label in the folder."""
    parts = ingest_with_stored(folder, files, reading, params)
    labelled = _with_desk(folder, combine(parts, labels), params)
    protocol = splits.suitable_protocol(labelled.posts, params.experiment.protocol)
    if protocol != params.experiment.protocol:
        log.info("Protocol: only one event has labels, so its later stories are held out")
    params = override(params, {"experiment.protocol": protocol})
    validated = validate(folder, labelled, params, may_adapt=True)
    return Prepared(params, features(folder, validated, params), validated.result, parts[0] if parts else labelled)


@step
def ingest(files: Sequence[Path], reading: ReadOptions = sources.DEFAULTS) -> Ingested:
    posts, tally = sources.read(list(files), reading)
    counts = f"{tally['kept']:,} posts, {tally['duplicates']:,} duplicates, {tally['rejected']:,} rejected"
    log.info(f"Ingest {files[0].name if len(files) == 1 else f'{len(files):,} files'}: {counts}")
    return Ingested(posts, tally, table_hash(posts))


def ingest_with_stored(folder: Folder, files: list[Path], reading: ReadOptions, params: Params) -> list[Ingested]:
    """The files that were named, if any, and then each of the folder's data sets, to which `reading` does not apply."""
    stored = datasets.stored_files(folder, files, params.experiment)
    return [*([ingest(files, reading)] if files else []), *(ingest([path]) for path in stored)]


def combine(parts: list[Ingested], labels: Path | None = None) -> Ingested:
    """One table, with the labels of a report's filled-in stories.csv on top."""
    posts, tally = (parts[0].posts, parts[0].tally.copy()) if parts else sources.read_objects([])
    if others := parts[1:]:
        posts = in_order(sources.without_duplicates(pl.concat(part.posts for part in parts)))
        for count in ("read", "kept", "duplicates", "rejected"):
            tally[count] += sum(other.tally[count] for other in others)
    posts = apply_labels(posts, labels) if labels else posts
    return Ingested(posts, tally, table_hash(posts))


def _with_desk(folder: Folder, ingested: Ingested, params: Params) -> Ingested:
    """The decisions of the folder's desk are labels too. The papers' protocols keep to their own events."""
    if params.experiment.protocol not in splits.OWN_DATA or not (store := store_in(folder.root)):
        return ingested
    posts = _with_decisions(ingested.posts, store)
    if posts.is_empty():
        raise InputError("The desk has decided no story yet. Mark some, name files of posts, or run `hearsay fetch`.")
    log.info(f"Desk: {len(posts) - len(ingested.posts):,} more posts, with its decisions as labels")
    tally = ingested.tally if len(ingested.posts) else ingested.tally | {"read": len(posts), "kept": len(posts)}
    return Ingested(posts, tally, table_hash(posts))


def validate(folder: Folder, ingested: Ingested, params: Params, *, may_adapt: bool = False) -> Validated:
    """Stop the flow unless every expectation holds. Fewer labels will do where there is a model to start from."""
    threaded = build_threads(ingested.posts)
    if start := find_start(folder, threaded, params.experiment) if may_adapt else None:
        log.info(f"Start: from the weights of the model {start.title}")
    rules = [params.validation, params.experiment.protocol, source_hash("hearsay.training.expectations")]
    key = digest(ingested.hash, ingested.tally, rules, start is None)
    passed, failed = (folder.runs / "validation" / f"{key}-{outcome}.json" for outcome in ("passed", "failed"))
    try:
        checks = msgspec.json.decode(passed.read_bytes())
    except (FileNotFoundError, msgspec.DecodeError):
        checks = _expect(ingested, Validated(threaded, passed, start), failed, params)
    _publish(checks)
    log.info(f"Validate: all {len(checks)} expectations hold")
    return Validated(threaded, passed, start)


@retried_step
def features(folder: Folder, validated: Validated, params: Params) -> datasets.Dataset:
    encoder = FlowEncoder(folder, params)
    dataset = datasets.embed(
        splits.taking_part(validated.threaded, params.experiment.protocol), encoder, validated.start
    )
    log.info(f"Features: {datasets.size_in_words(dataset.threaded)}; embedded {encoder.embedded:,} new texts")
    return dataset


class FlowEncoder(CachedEncoder):
    """An encoder that keeps its vectors in the folder's cache, and has the cluster make them where there is one."""

    def __init__(self, folder: Folder, params: Params) -> None:
        super().__init__(folder, params.encoder)
        self._scheduler = params.experiment.scheduler

    def run(self, model: Pretrained, texts: list[str], advance: Advance | None = None) -> Embeddings:
        log.info(f"Embedding new texts {self.embedded + 1:,} to {self.embedded + len(texts):,}")
        if self._scheduler is None:
            return super().run(model, texts, advance)
        pieces = [pl.Series(texts[start : start + TEXTS_A_TASK]) for start in range(0, len(texts), TEXTS_A_TASK)]
        shared = {"multilingual": model == MULTILINGUAL, "params": self.params}
        vectors = gather(_embed, [{"texts": piece, **shared} for piece in pieces], self._scheduler)
        if advance:
            advance(len(texts))
        return np.concatenate(vectors)


_with_decisions = step(datasets.with_decisions, name="the desk's decisions")


@cache
def _worker_encoder(params: EncoderParams) -> Encoder:
    return Encoder(params)


@step(name="embed")
def _embed(texts: pl.Series, multilingual: bool, params: EncoderParams) -> Embeddings:
    return _worker_encoder(params).run(MULTILINGUAL if multilingual else ENGLISH, texts.to_list())


@step(name="validate")
def _expect(ingested: Ingested, wanted: Validated, failed: Path, params: Params) -> "list[ExpectationResult]":
    from hearsay.training import expectations  # four seconds, which a cached run is spared

    checks = expectations.validate(ingested.posts, wanted.threaded, ingested.tally, params, wanted.start is not None)
    broken = [check for check in checks if not check["passed"]]
    write_atomically(failed if broken else wanted.result, msgspec.json.format(msgspec.json.encode(checks)))
    if broken:
        _publish(checks)
        raise InputError(expectations.explain(broken, failed))
    return checks


def _publish(checks: "list[ExpectationResult]") -> None:
    rows = [{**check, "examples": "; ".join(check["examples"])} for check in checks]
    create_table_artifact(rows, key="validation", description="Great Expectations on the data set")
