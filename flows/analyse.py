"""The champion's analysis of the posts, as the end of `run` and as a flow of its own."""

from functools import partial
from pathlib import Path

import polars as pl
from prefect.artifacts import create_link_artifact

from hearsay import params as settings_file
from hearsay import report
from hearsay.analysis import HERE, Stages, analyse_posts
from hearsay.encoders.encoder import Embeddings, Encoder
from hearsay.evidence.checker import Checker
from hearsay.flows.steps.parameters import Choices, as_mapping, located, read_options, with_zone
from hearsay.flows.steps.preparing import FlowEncoder, Ingested, ingest
from hearsay.flows.steps.tasks import gather, log, recorded_flow, step
from hearsay.folder import Folder, write_atomically
from hearsay.params import Params
from hearsay.places.arrays import DATA
from hearsay.salience.model import load as load_salience
from hearsay.scoring.champion import find_champion, load_champion
from hearsay.scoring.scores import Predictor, Scores
from hearsay.timeline.batch import Detected
from hearsay.timeline.moments import check_choices
from hearsay.training import partitions
from hearsay.training.provenance import digest, files_hash, source_hash


@recorded_flow
def analyse(
    files: list[Path],
    folder: Path = Path(),
    output: Path | None = None,
    reading: Choices = None,
    settings: Choices = None,
    evidence: list[Path] | None = None,
    trust: list[str] | None = None,
) -> list[Path]:
    """Find the moments and the rumours in posts, and write the report.

    Args:
        files: Files or folders of posts.
        folder: The working folder, whose champion and params.yaml are used.
        output: Where the report goes. By default a folder under runs/reports.
        reading: How to read the files, a line each, as in `timezone: Europe/Paris`. Also columns, encoding, day_first.
        settings: Changes to params.yaml, a line each, as in `moments.window: 5m`.
        evidence: Files of fact-checks or statements, beside those in the folder's evidence/.
        trust: Accounts whose posts count as statements.
    """
    options = read_options(reading)
    params = with_zone(settings_file.load(folder, as_mapping(settings)), options)
    check_choices(params)
    ingested = ingest([located(path, folder) for path in files], options)
    working, given = Folder(folder.resolve()), [located(path, folder) for path in evidence or []]
    checker = Checker.open(working, params, Encoder(params.encoder), given, options)
    return analyse_and_report(
        working, ingested, params, output and located(output, folder), checker.trusting(trust or [])
    )


def analyse_and_report(
    folder: Folder, ingested: Ingested, params: Params, output: Path | None = None, checker: Checker | None = None
) -> list[Path]:
    """The files, of which report.html and analysis.json come first. Each analysis has its own folder, so links last."""
    checker = checker or Checker.open(folder, params, Encoder(params.encoder))
    directory = output or folder.runs / "reports" / f"run-{_key(folder, ingested, params, checker)[:8]}"
    written = files = [page := directory / "report.html", directory / "analysis.json"]
    reports = folder.cache / "reports"  # an empty file for each whole report, named by its hash
    if output is None and (reports / files_hash(*files)).exists():
        log.info("Analyse: cached")
    else:
        written = _write(folder, ingested, params, directory, checker)
        write_atomically(reports / files_hash(*files), b"")
    create_link_artifact(page.resolve().as_uri(), str(page.resolve()), "report", "The report")
    return written


def _key(folder: Folder, ingested: Ingested, params: Params, checker: Checker) -> str:
    used = [params.moments, params.display, params.analysis, params.detectors, params.summaries, params.verifier]
    used += [params.encoder]
    places = files_hash(DATA, *map(Path, filter(None, [params.places.gazetteer])))
    code = source_hash(*partitions.CODE, "hearsay.report", "hearsay.evidence")
    evidence = [params.evidence, checker.trusted, [shelf.content for shelf in checker.library.shelves()]]
    salience = load_salience(params.summaries.salient.model).to_bytes()
    return digest(ingested.hash, ingested.tally, find_champion(folder)[1], salience, used, evidence, places, code)


@step(name="analyse and report")
def _write(folder: Folder, ingested: Ingested, params: Params, directory: Path, checker: Checker) -> list[Path]:
    champion = load_champion(folder, params)._replace(encoder=FlowEncoder(folder, params))
    log.info(f"Analyse: finding moments and stories, with the model {champion.manifest.title}")
    stages = HERE
    if params.experiment.scheduler:
        models = partitions.pack(find_champion(folder)[0] / champion.manifest.folder, params)
        stages = Stages(partial(_detect_on_cluster, models), partial(_judge_on_cluster, models))
    found = analyse_posts(ingested.posts, ingested.tally, champion, params, stages)
    return report.write(found._replace(result=checker.check(found.result, ingested.posts)), directory)


def _detect_on_cluster(models: partitions.Models, posts: pl.DataFrame, params: Params) -> Detected:
    calls = [{"posts": posts[rows], "params": params} for rows in partitions.cut(posts)]
    return partitions.join_detected(gather(_detect, calls, params.experiment.scheduler, models=models))


def _judge_on_cluster(
    models: partitions.Models, threaded: pl.DataFrame, embeddings: Embeddings, _: Predictor, params: Params
) -> Scores:
    calls = [
        {"threaded": threaded[rows], "embeddings": embeddings[rows], "params": params}
        for rows in partitions.cut(threaded)
    ]
    return partitions.join_scores(gather(_judge, calls, params.experiment.scheduler, models=models))


_detect = step(partitions.detect_partition, name="moments and summaries")
_judge = step(partitions.judge_partition, name="stories and verdicts")
