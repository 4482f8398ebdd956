"""What an experiment trains on: which files, which of their posts, and under what name."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from hearsay import sample
from hearsay.desk.labels import labelled_posts, store_in
from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.errors import InputError
from hearsay.evaluation import splits
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.params.experiment import ExperimentParams
from hearsay.posts.table import KEY
from hearsay.posts.threads import source_posts
from hearsay.sources.merging import in_order
from hearsay.stories.grouping import with_stories
from hearsay.training.provenance import table_hash
from hearsay.training.verifier.start import Start

SAMPLE = "sample.jsonl"  # where `--sample` leaves its posts, in a working folder of its own


class Dataset(msgspec.Struct, frozen=True):
    """A threaded table with a vector for each row. `hash` identifies the posts and their labels."""

    threaded: pl.DataFrame
    embeddings: Embeddings
    hash: str
    encoder: str
    start: Start | None = None  # a model that has seen none of the labelled events

    @property
    def started_from(self) -> str | None:
        return self.start.title if self.start else None


def fetched(folder: Folder, *names: str) -> list[Path]:
    """The files of these public data sets."""
    paths = [folder.data / f"{name}.jsonl" for name in names]
    if missing := [path for path in paths if not path.is_file()]:
        raise InputError(f"There is no {missing[0]}. Run `hearsay fetch`.")
    return paths


def stored_files(folder: Folder, files: Sequence[Path], experiment: ExperimentParams) -> list[Path]:
    """The fetched data sets that the experiment learns from beside `files`, where the folder has them.

    With neither, the sample's folder trains on the sample, and a desk's folder on its decisions alone.
    """
    public = folder.data / ("rumoureval.jsonl" if experiment.protocol == "rumoureval" else "pheme.jsonl")
    wanted = [public, folder.data / "streams.jsonl"] if experiment.model == "stories" else [public]
    found = [path for path in wanted if path.is_file() and path.resolve() not in [file.resolve() for file in files]]
    if public in found or files:
        return found
    if (fictional := folder.root / SAMPLE).is_file():
        return [fictional]
    if experiment.protocol in splits.OWN_DATA and store_in(folder.root):
        return []
    raise InputError(
        f"There is no {public} to train on. Run `hearsay fetch`, name files of labelled posts, "
        "or try `hearsay run --sample`."
    )


def with_decisions(posts: pl.DataFrame, store: Path) -> pl.DataFrame:
    """With the posts of each event on which a desk has decided a story. A label in a file comes before the desk's."""
    decided = labelled_posts(store).filter(splits.has_label.any().over("event"))
    labels = decided.select(*KEY, desk_rumour="rumour", desk_veracity="veracity")
    is_blank = pl.col("rumour").is_null() & pl.col("veracity").is_null()
    shared = posts.join(labels, KEY, "left", nulls_equal=True).with_columns(
        pl.when(is_blank).then(f"desk_{name}").otherwise(name).alias(name) for name in ("rumour", "veracity")
    )
    return in_order(pl.concat([shared.select(posts.columns), decided.join(posts, KEY, "anti", nulls_equal=True)]))


def embed(threaded: pl.DataFrame, encoder: Encoder, start: Start | None = None) -> Dataset:
    marked, embeddings = encoder.encode(threaded)
    return Dataset(marked, embeddings, table_hash(marked), encoder.name, start)


def folds(dataset: Dataset, params: Params) -> list[splits.Fold]:
    if params.experiment.protocol != splits.LATER:
        return splits.folds(dataset.threaded, params.experiment.protocol)
    return splits.later_folds(with_stories(dataset.threaded, dataset.embeddings, params.verifier.grouping))


def is_synthetic(posts: pl.DataFrame) -> bool:
    """Whether any post is from the bundled sample, under whatever file name it came."""
    return bool(posts["url"].str.starts_with(sample.SITE).any())


def event_names(threaded: pl.DataFrame) -> list[str]:
    return threaded.select(splits.event_name.unique().sort()).to_series().to_list()


def size_in_words(threaded: pl.DataFrame) -> str:
    events = len(event_names(threaded))
    size = f"{events} event{'s' * (events != 1)}, {len(source_posts(threaded)):,} threads"
    return f"synthetic sample, {size}" if is_synthetic(threaded) else size
