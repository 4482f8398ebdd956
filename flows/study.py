"""The study behind the default model's card."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.evaluation import splits
from hearsay.flows.preparing import FlowEncoder, features, ingest, validate
from hearsay.flows.tasks import fan_out, log, recorded_flow, retried_step, step
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.scoring.champion import load_champion
from hearsay.scoring.scores import Scores
from hearsay.training import tracking
from hearsay.training.datasets import Dataset, fetched
from hearsay.training.provenance import check_same_code
from hearsay.training.stored_tables import is_whole, write_tables
from hearsay.training.verifier import study as studying


@recorded_flow
def study(folder: Path = Path(), seeds: int = 5, settings: dict[str, Any] | None = None) -> dict[str, Any]:
    """Measure the default model over seeds, without each group of signals, and with less to go on.

    Args:
        folder: The working folder, in which `hearsay fetch` has been run.
        seeds: How many seeds to train with.
        settings: Changes to params.yaml, as in {"verifier.network.steps": 120}.
    """
    home, params = Folder(folder.resolve()), settings_file.load(folder, settings)
    studying.check_study(home)
    tracking.check_store(home)
    champion = load_champion(home, params)._replace(encoder=FlowEncoder(home, params))

    results: dict[str, studying.Variants] = {}
    hashes = {}
    for protocol, name in studying.PROTOCOLS.items():
        own = settings_file.override(params, {"experiment.protocol": protocol})
        dataset = features(home, validate(home, ingest(fetched(home, name)), own), own)
        results[protocol], hashes[protocol] = _variants(home, dataset, own, seeds, not results), dataset.hash
    labelled = (ingest(fetched(home, name)).posts for name in (studying.CRISES, studying.PROTOCOLS["pheme-9"]))
    crises = _crises(*labelled, champion, params)
    return _publish(home, params, results, crises, hashes["pheme-9"])


def _variants(folder: Folder, dataset: Dataset, params: Params, seeds: int, in_full: bool) -> studying.Variants:
    folds = splits.folds(dataset.threaded, params.experiment.protocol)
    paths = [studying.result_path(folder, dataset, fold, params, seeds, in_full) for fold in folds]
    waiting = [(fold, path) for fold, path in zip(folds, paths, strict=True) if not is_whole(path)]
    shared = {"params": params, "seeds": seeds, "in_full": in_full, "code": studying.code()}
    calls = [{"fold": fold, **shared} for fold, _ in waiting]
    for number, scores in fan_out(_fold, calls, params.experiment.scheduler, dataset=dataset):
        fold, path = waiting[number]
        write_tables(path, scores._asdict())
        log.info(f"  {params.experiment.protocol}, held out {fold.name}")
    return studying.measure_variants(paths, dataset)


@step(name="study a fold", task_run_name="{fold.name}")
def _fold(dataset: Dataset, fold: splits.Fold, params: Params, seeds: int, in_full: bool, code: str) -> Scores:
    from hearsay.training.verifier.study_folds import study_fold  # TensorFlow, which a cached study is spared

    check_same_code(studying.code(), code)
    return study_fold(dataset.threaded, dataset.embeddings, fold, params, seeds, in_full)


_crises = retried_step(studying.top_of_crises, name="top stories of CrisisLex")
_publish = retried_step(studying.publish, name="tables of the study")
