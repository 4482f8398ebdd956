"""The model that a new one starts from."""

import msgspec
import polars as pl

from hearsay.encoders.encoder import Encoder
from hearsay.evaluation.splits import OWN_DATA, event_name, labelled_events
from hearsay.folder import Folder, shipped
from hearsay.params.experiment import ExperimentParams
from hearsay.scoring.champion import read_manifest
from hearsay.training.release import bundles
from hearsay.training.verifier.start import WEIGHTS, Start, read_start


def find_start(folder: Folder, threaded: pl.DataFrame, experiment: ExperimentParams) -> Start | None:
    """The folder's champion, or else the shipped one. None where both lack weights or have seen a labelled event.

    Any labelled event may be held out, and a model that has trained on it would make that fold look better than it is.
    """
    if not (experiment.from_champion and experiment.model == "stories" and experiment.protocol in OWN_DATA):
        return None
    events = labelled_events(threaded)
    threads = set(bundles.fingerprints(threaded.filter(event_name.is_in(events))))
    for models in (folder.models, shipped("models")):
        manifest = read_manifest(models)
        if manifest is None or manifest.synthetic or manifest.encoder != Encoder.name:
            continue
        if not ((exported := models / manifest.folder) / WEIGHTS).is_file():
            continue
        its_events, its_threads = tuple(manifest.trained_on["events"]), bundles.stored_fingerprints(exported)
        if threads.isdisjoint(its_threads) and set(events).isdisjoint(its_events):
            start = read_start(exported)
            return msgspec.structs.replace(start, title=manifest.title, events=its_events, fingerprints=its_threads)
    return None
