"""One experiment, tracked and not promoted."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.flows.steps.experimenting import run_experiments
from hearsay.flows.steps.parameters import (
    Choices,
    ModelName,
    ProtocolName,
    as_mapping,
    located,
    read_options,
    with_choices,
)
from hearsay.flows.steps.preparing import prepare
from hearsay.flows.steps.tasks import recorded_flow
from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.readiness import check_train


@recorded_flow
def train(
    files: list[Path] | None = None,
    folder: Path = Path(),
    labels: Path | None = None,
    reading: Choices = None,
    settings: Choices = None,
    model: ModelName | None = None,
    protocol: ProtocolName | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """Train and score one model, leaving one event out at a time.

    Args:
        files: Posts to train on, beside the fetched data set in the folder's data/.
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
    check_train(params)
    tracking.check_store(home)

    files, labels = [located(path, folder) for path in files or []], labels and located(labels, folder)
    params, dataset, validation, _ = prepare(home, files, read_options(reading), labels, params)
    [experiment] = run_experiments(home, dataset, [params], validation)
    return experiment.summary()
