"""The champion's analysis of the posts, as the end of `run` and as a flow of its own."""

from pathlib import Path
from typing import Any

from prefect import flow
from prefect.artifacts import create_link_artifact

from hearsay import params as settings_file
from hearsay import report
from hearsay.analysis import analyse_posts
from hearsay.detection.moments import check_choices
from hearsay.flows.preparing import FlowEncoder, Ingested, ingest
from hearsay.flows.tasks import is_cached, log, step
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.salience.model import load as load_salience
from hearsay.training.provenance import digest, source_hash
from hearsay.verifier.champion import find_champion, load_champion


@flow(persist_result=False)
def analyse(
    files: list[Path],
    folder: Path = Path(),
    output: Path | None = None,
    reading: dict[str, Any] | None = None,
    settings: dict[str, Any] | None = None,
) -> list[Path]:
    """Find the moments and the rumours in posts, and write the report.

    Args:
        files: Files or folders of posts.
        folder: The working folder, whose champion and params.yaml are used.
        output: Where the report goes. By default a folder under runs/reports.
        reading: How to read the files: columns, encoding, timezone, day_first.
        settings: Changes to params.yaml, as in {"moments.window": "5m"}.
    """
    params = settings_file.load(folder, settings)
    check_choices(params)
    return analyse_and_report(Folder(folder.resolve()), ingest(files, reading), params, output)


def analyse_and_report(folder: Folder, ingested: Ingested, params: Params, output: Path | None = None) -> list[Path]:
    """The paths of report.html and analysis.json. Each analysis has its own folder, so old links still hold."""
    directory = output or folder.runs / "reports" / f"run-{_key(folder, ingested, params)[:8]}"
    page, result = directory / "report.html", directory / "analysis.json"
    if output is None and page.exists() and is_cached(result, "analyse and report"):
        log.info("Analyse: cached")
    else:
        _write(folder, ingested, params, directory)
    create_link_artifact(page.resolve().as_uri(), str(page.resolve()), "report", "The report")
    return [page, result]


def _key(folder: Folder, ingested: Ingested, params: Params) -> str:
    used = [params.moments, params.analysis, params.detectors, params.summaries, params.verifier]
    code = source_hash("hearsay.analysis", "hearsay.report")
    salience = load_salience(params.summaries.salient.model).to_bytes()
    return digest(ingested.hash, ingested.tally, find_champion(folder)[1], salience, used, code)


@step(name="analyse and report")
def _write(folder: Folder, ingested: Ingested, params: Params, directory: Path) -> None:
    champion = load_champion(folder, params)._replace(encoder=FlowEncoder(folder, params))
    log.info(f"Analyse: moments, summaries and stories, with {champion.manifest.title}")
    report.write(analyse_posts(ingested.posts, ingested.tally, champion, params), directory)
