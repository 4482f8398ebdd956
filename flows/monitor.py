"""The champion in use: how far the posts have drifted, and how its first stories fared."""

from pathlib import Path
from typing import Any

from prefect.artifacts import create_table_artifact

from hearsay import params as settings_file
from hearsay.desk import labels as desk
from hearsay.errors import InputError
from hearsay.flows.steps.parameters import Choices, as_mapping, located, read_options
from hearsay.flows.steps.preparing import FlowEncoder, ingest
from hearsay.flows.steps.tasks import recorded_flow, retried_step, step
from hearsay.folder import Folder
from hearsay.training import tracking
from hearsay.training.monitoring import measuring


@recorded_flow
def monitor(
    files: list[Path] | None = None, folder: Path = Path(), reading: Choices = None, settings: Choices = None
) -> dict[str, Any]:
    """Log to MLflow how far the latest posts are from the training data, and how the desk judged the first stories.

    Args:
        files: Posts to measure, in place of the desk's.
        folder: The working folder, whose champion and desk are used.
        reading: How to read the files, a line each, as in `timezone: Europe/Paris`. Also columns, encoding, day_first.
        settings: Changes to params.yaml, a line each, as in `encoder.threads: 1`.
    """
    home, params = Folder(folder.resolve()), settings_file.load(folder, as_mapping(settings))
    store = None if files else desk.store_in(home.root)
    tracking.check_store(home)

    if files:
        posts = ingest([located(path, folder) for path in files], read_options(reading)).posts
    elif not store or (posts := desk.labelled_posts(store)).is_empty():
        raise InputError(f"There is no desk with posts in {home.root}. Start one with `hearsay desk`, or name files.")
    figures = _drift(home, posts, FlowEncoder(home, params), params)
    if store:
        figures |= _decisions(desk.scores(store))
    result = _record(home, posts, figures)
    rows = [{"figure": name, "value": round(value, 3)} for name, value in result["metrics"].items()]
    create_table_artifact(rows, key="monitoring", description=result["name"])
    return result


_drift = retried_step(measuring.measure_drift, name="drift")
_decisions = step(measuring.measure_decisions, name="stories against decisions")
_record = retried_step(measuring.record, name="log to MLflow")
