"""Keeping the working folder's feeds and saved searches current."""

from pathlib import Path

from hearsay import params as settings_file
from hearsay.errors import HearsayError
from hearsay.evidence import updating
from hearsay.evidence.library import index_folder
from hearsay.flows.steps.tasks import log, recorded_flow
from hearsay.folder import Folder


@recorded_flow
def update_evidence(folder: Path = Path()) -> int:
    """Fetch the feeds and saved searches again, and index what is new. It returns the number of new rows.

    Args:
        folder: The working folder, whose evidence/ is updated.
    """
    working, params = Folder(folder.resolve()), settings_file.load(folder)
    outcomes = list(updating.update(working, params.evidence))
    for outcome in outcomes:
        log.info("\n".join(outcome.lines()))
    index_folder(working, params)
    if failed := [outcome.path.name for outcome in outcomes if outcome.error]:
        raise HearsayError(f"{', '.join(failed)} could not be updated. What they had is kept.")
    return sum(outcome.new for outcome in outcomes)
