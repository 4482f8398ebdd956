"""The tables of both papers, beside the figures that they print."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.flows.steps.experimenting import run_experiments
from hearsay.flows.steps.preparing import features, ingest, validate
from hearsay.flows.steps.tasks import recorded_flow, retried_step
from hearsay.folder import Folder
from hearsay.papers.tables import moment_tables, reproduction, summary_tables
from hearsay.papers.tables.beside_paper import DATA
from hearsay.params import Params
from hearsay.posts.threads import build_threads
from hearsay.training import tracking
from hearsay.training.datasets import fetched


@recorded_flow
def reproduce(
    folder: Path = Path(),
    paper: str | None = None,
    protocols: list[str] | None = None,
    models: list[str] | None = None,
    settings: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """Run the papers' experiments on the fetched data sets, and write their tables.

    Args:
        folder: The working folder, in which `hearsay fetch` has been run.
        paper: han or kochkina. By default both.
        protocols: Only these parts of Kochkina's Table 3.
        models: Only these of its models.
        settings: Changes to params.yaml, as in {"reproduction.seeds": 1}.
    """
    home, params = Folder(folder.resolve()), settings_file.load(folder, settings)
    reproduction.check_reproduce(home, paper)
    wanted = reproduction.chosen(protocols or [], models or [])
    tracking.check_store(home)

    parts: dict[str, Any] = {}
    if paper in (None, "han"):
        parts |= {"moments": _moments(home, params), "summaries": _summaries(home, params)}
    if paper in (None, "kochkina"):
        parts["verification"] = _kochkina(home, params, wanted)
    return parts


def _kochkina(folder: Folder, params: Params, wanted: dict[str, list[str]]) -> dict[str, Any]:
    pheme, rumoureval = (ingest([path]) for path in fetched(folder, *DATA["kochkina"]))
    results = {}
    for protocol, models in wanted.items():
        settings = reproduction.planned(params, protocol, models)
        validated = validate(folder, rumoureval if protocol == "rumoureval" else pheme, settings[0])
        dataset = features(folder, validated, settings[0])
        experiments = run_experiments(folder, dataset, settings, validated.result)
        results[protocol] = reproduction.by_model(settings, experiments, dataset.threaded)
    return _publish(folder, params, build_threads(pheme.posts), build_threads(rumoureval.posts), results)


_moments = retried_step(moment_tables.reproduce, name="tables of moments")
_summaries = retried_step(summary_tables.reproduce, name="tables of summaries")
_publish = retried_step(reproduction.publish, name="tables of Kochkina et al.")
