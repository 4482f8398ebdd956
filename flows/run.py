"""The whole chain."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.flows.analyse import analyse_and_report
from hearsay.flows.steps.experimenting import run_experiments
from hearsay.flows.steps.parameters import Choices, ModelName, ProtocolName, as_mapping, located, with_choices
from hearsay.flows.steps.preparing import features, ingest, validate, with_desk, with_protocol
from hearsay.flows.steps.releasing import final_model, promote, salience_model
from hearsay.flows.steps.tasks import recorded_flow
from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.datasets import training_files
from hearsay.training.readiness import check_run
from hearsay.training.release import promotion


@recorded_flow
def run(
    files: list[Path] | None = None,
    folder: Path = Path(),
    labels: Path | None = None,
    reading: Choices = None,
    settings: Choices = None,
    model: ModelName | None = None,
    protocol: ProtocolName | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """Train a verifier, promote it if it is better, and report on the posts.

    Args:
        files: Posts, beside PHEME in the folder's data/. An event with no labels is only analysed.
        folder: The working folder.
        labels: A report's stories.csv, with its last columns filled in.
        reading: How to read the files, a line each, as in `timezone: Europe/Paris`. Also columns, encoding, day_first.
        settings: Changes to params.yaml, a line each, as in `paper.dropout: 0.3`.
        model: The model, if not that of params.yaml.
        protocol: Which posts it trains on and is scored on.
        seed: The seed of training.
    """
    home = Folder(folder.resolve())
    params = with_choices(settings_file.load(folder, as_mapping(settings)), model, protocol, seed)
    check_run(params)
    tracking.check_store(home)
    promotion.synchronise(home)

    files = training_files(home, [located(path, folder) for path in files or []], params.experiment)
    ingested = ingest(files, as_mapping(reading), labels and located(labels, folder))
    labelled = with_desk(home, ingested, params)
    params = with_protocol(params, labelled)
    validated = validate(home, labelled, params, may_adapt=True)
    dataset = features(home, validated, params)
    salience_model(home, params)
    [experiment] = run_experiments(home, dataset, [params], validated.result)
    outcome = promote(home, final_model(home, dataset, params), experiment, dataset, params)
    page, analysis, *_ = analyse_and_report(home, ingested if files else labelled, params)
    return experiment.summary() | {"promotion": outcome, "report": str(page), "analysis": str(analysis)}
