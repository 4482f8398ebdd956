"""The whole chain."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.flows.analyse import analyse_and_report
from hearsay.flows.steps.experimenting import run_experiments
from hearsay.flows.steps.parameters import (
    Choices,
    ModelName,
    ProtocolName,
    as_mapping,
    located,
    read_options,
    with_choices,
    with_zone,
)
from hearsay.flows.steps.preparing import prepare
from hearsay.flows.steps.releasing import final_model, promote, salience_model
from hearsay.flows.steps.tasks import recorded_flow
from hearsay.folder import Folder
from hearsay.training import tracking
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
        files: Posts to report on. Those with labels are trained on too, beside the data sets in the folder's data/.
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
    options = read_options(reading)
    check_run(params := with_zone(params, options))
    tracking.check_store(home)
    promotion.synchronise(home)

    files = [located(path, folder) for path in files or []]
    params, dataset, validation, subject = prepare(home, files, options, labels and located(labels, folder), params)
    salience_model(home, params)
    [experiment] = run_experiments(home, dataset, [params], validation)
    outcome = promote(home, final_model(home, dataset, params), experiment, dataset, params)
    page, analysis, *_ = analyse_and_report(home, subject, params)
    return experiment.summary() | {"promotion": outcome, "report": str(page), "analysis": str(analysis)}
