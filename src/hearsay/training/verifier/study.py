"""The study behind the model card: its figures, their record in MLflow, and its tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import msgspec
import polars as pl

from hearsay.evaluation.measures import TOP_STORIES, measure
from hearsay.evaluation.splits import Fold
from hearsay.folder import Folder, write_atomically
from hearsay.params import Params
from hearsay.posts.language import route
from hearsay.posts.table import KEY, unlabelled
from hearsay.posts.threads import build_threads, source_posts
from hearsay.scoring.champion import Champion, read_manifest
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.scoring.story_model import StoryModel
from hearsay.scoring.verdicts import VERDICTS
from hearsay.training import tracking
from hearsay.training.datasets import Dataset, fetched
from hearsay.training.jobs import code_of
from hearsay.training.markdown import Figures, figure, table
from hearsay.training.provenance import digest
from hearsay.training.release import card
from hearsay.training.release.bundles import CARD
from hearsay.training.salience import fit as fit_salience
from hearsay.training.stored_tables import read_tables

EXPERIMENT = "verifier study"
HEADING = "## Study"
# Each protocol's data set. The first gets the ablations and the hidden parts as well as the seeds.
PROTOCOLS = {"pheme-9": "pheme", "pheme-5": "pheme", "rumoureval": "rumoureval"}
CRISES = "crisislex"
COLUMNS = {
    "veracity_macro_f1": "Veracity",
    "veracity_macro_f1_within_events": "Within events",
    "detection_macro_f1": "Detection",
    "check_first": "Check first",
}

EARLY_ROWS = """The early rows cut each story short, and score only the threads that had begun by then.
The openings of other stories, later ones too, stay in view, so a live stream would show somewhat less."""

Variants = dict[str, dict[str, float]]


def check_study(folder: Folder) -> None:
    fetched(folder, *PROTOCOLS.values(), CRISES)


def code() -> str:
    return code_of("hearsay.training.verifier.study_folds")


def result_path(folder: Folder, dataset: Dataset, fold: Fold, params: Params, seeds: int, in_full: bool) -> Path:
    key = digest(dataset.hash, dataset.encoder, fold.name, params.verifier, seeds, in_full, code())
    return folder.cache / "study" / f"{key}.zip"


def measure_variants(paths: Sequence[Path], dataset: Dataset) -> Variants:
    """Each variant's figures, pooled over the stored folds."""
    folds = [read_tables(path) for path in paths]
    threads, stances = (pl.concat(fold[name] for fold in folds) for name in Scores._fields)
    return {
        name: measure(threads.filter(variant=name), stances.filter(variant=name), dataset.threaded)
        for name in threads["variant"].unique(maintain_order=True)
    }


def top_of_crises(crises: pl.DataFrame, pheme: pl.DataFrame, champion: Champion, params: Params) -> Variants:
    """The noise in each English event of CrisisLex, with a salience model that did not train on that event."""
    figures = {}
    for (event,), posts in crises.sort("event").partition_by("event", as_dict=True).items():
        if route(build_threads(posts))["multilingual"].to_numpy().mean() < 0.5:
            predictor = champion.predictor
            if isinstance(predictor, StoryModel):
                others = pl.concat([crises.filter(pl.col("event") != event), pheme])
                predictor = predictor._replace(salience=fit_salience(others))
            figures[event] = noise_at_the_top(posts, champion._replace(predictor=predictor), params)
    return figures


def noise_at_the_top(posts: pl.DataFrame, champion: Champion, params: Params) -> dict[str, float]:
    """How many of one event's top stories are noise, and how many would be among threads at random."""
    noise = {
        "off_topic": pl.col("informativeness") == "unrelated",
        "sympathy": pl.col("kind") == "sympathy",
        "donations": pl.col("kind") == "donations",
    }
    threaded = build_threads(unlabelled(posts))
    threads = judge(*champion.encoder.encode(threaded), champion.predictor, params).threads
    ranked = (
        source_posts(threaded)
        .select(KEY)
        .with_columns(threads.select("story", "priority"))
        .join(posts.select(*KEY, **noise).fill_null(False), on=KEY)
        .sort("priority", "id", descending=[True, False])
    )
    top = ranked.unique("story", keep="first", maintain_order=True).head(TOP_STORIES)
    by_chance = TOP_STORIES * ranked.select(pl.any_horizontal(*noise).mean()).item()
    return {name: float(top[name].sum()) for name in noise} | {"by_chance": by_chance}


def publish(folder: Folder, params: Params, results: dict[str, Variants], crises: Variants, data: str) -> dict:
    """Log every variant. The tables join the card of the folder's champion if it is the model that was studied."""
    markdown = "\n\n".join(_sections(results, crises)) + "\n"
    with tracking.open_run(folder, EXPERIMENT, "study") as run:
        run.log(params=msgspec.to_builtins(params.verifier), artifacts={"study.md": markdown.encode()})
        for protocol, variants in (results | {"crisislex": crises}).items():
            for name, figures in variants.items():
                tracking.log_run(folder, EXPERIMENT, f"{protocol}: {name}", metrics=figures, parent=run.id)

    manifest, path = read_manifest(folder.models), folder.models / CARD
    studied = results["pheme-9"]["seed 0"]
    is_champion = (
        manifest is not None
        and (manifest.name, manifest.trained_on.get("data")) == ("stories", data)
        and all(abs(manifest.metrics[name] - studied[name]) < 0.01 for name in COLUMNS if name.endswith("f1"))
    )
    if is_champion:
        before = path.read_text(encoding="utf-8").partition(HEADING)[0]
        write_atomically(path, f"{before.rstrip()}\n\n{markdown}".encode())
    card_path = str(path) if is_champion else None
    return {"run": run.id, "figures": results | {"crisislex": crises}, "markdown": markdown, "card": card_path}


def _sections(results: dict[str, Variants], crises: Variants) -> Iterable[str]:
    full = results["pheme-9"]
    seeds = {
        protocol: [figures for name, figures in variants.items() if name.startswith("seed")]
        for protocol, variants in results.items()
    }
    # RumourEval's 28 test threads are all rumours of one event: too few to rank or to calibrate.
    seeds["rumoureval"] = [
        {name: figures[name] for name in ("veracity_macro_f1", "stance_macro_f1")}
        for figures in seeds.get("rumoureval", [])
    ]
    yield f"{HEADING}\n\nWritten by `hearsay study`."
    yield f"### The mean of {len(seeds['pheme-9'])} seeds, and their range"
    rows = ([title, *(_over_seeds(runs, name) for runs in seeds.values())] for name, title in card.TITLES.items())
    yield table(("Measure", *seeds), rows)

    ablated = {"nothing": full["seed 0"]} | {
        name.removeprefix("without "): figures for name, figures in full.items() if name.startswith("without")
    }
    yield "### Trained without each group of signals (PHEME-9, seed 0)"
    yield table(("Left out", *COLUMNS.values()), ([name, *_row(figures)] for name, figures in ablated.items()))

    hidden = {"everything": full["seed 0"]} | {
        name: figures for name, figures in full.items() if not name.startswith(("seed", "without"))
    }
    yield "### With less to go on (PHEME-9, seed 0)\n\n" + EARLY_ROWS
    yield table(("Seen", *COLUMNS.values()), ([name, *_row(figures)] for name, figures in hidden.items()))
    rows = ([name, *(card.verdict(figures, verdict) for verdict in VERDICTS)] for name, figures in hidden.items())
    yield table(("Seen", *(f"`{verdict}`" for verdict in VERDICTS)), rows)

    yield f"### Noise among the champion's top {TOP_STORIES} stories in CrisisLex's English events"
    rows = ([event, *(f"{count:.0f}" for count in counts.values())] for event, counts in crises.items())
    yield table(("Event", "Off topic", "Sympathy", "Donations", "All three, among threads at random"), rows)


def _row(figures: Figures) -> list[str]:
    return [figure(figures, name) for name in COLUMNS]


def _over_seeds(runs: list[dict[str, float]], name: str) -> str:
    values = [figures[name] for figures in runs if name in figures]
    return f"{fmean(values):.3f} ({min(values):.3f} to {max(values):.3f})" if values else ""
