"""The study behind the default model's card."""

from pathlib import Path
from typing import Any

from hearsay import params as settings_file
from hearsay.evaluation import splits
from hearsay.flows.steps.preparing import FlowEncoder, features, ingest, validate
from hearsay.flows.steps.tasks import fan_out, log, recorded_flow, retried_step, step
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.posts.threads import build_threads
from hearsay.scoring.scores import Scores
from hearsay.sources.datasets.streams import WRITTEN
from hearsay.training import tracking
from hearsay.training.datasets import Dataset, embed, fetched
from hearsay.training.folds.stored_tables import is_whole, write_tables
from hearsay.training.provenance import check_same_code
from hearsay.training.study import results as studying
from hearsay.training.study.tables import STREAMS


@recorded_flow
def study(folder: Path = Path(), seeds: int = 5, settings: dict[str, Any] | None = None) -> dict[str, Any]:
    """Measure the default model over seeds, without its shared layer, with less to go on, and on raw streams.

    Args:
        folder: The working folder, in which `hearsay fetch` has been run.
        seeds: How many seeds to train with.
        settings: Changes to params.yaml, as in {"verifier.network.hidden": 64}.
    """
    home, params = Folder(folder.resolve()), settings_file.load(folder, settings)
    studying.check_study(home)
    tracking.check_store(home)

    results, hashes = {}, {}
    for protocol, name in studying.PROTOCOLS.items():
        own = settings_file.override(params, {"experiment.protocol": protocol})
        dataset = features(home, validate(home, ingest(fetched(home, name, STREAMS)), own), own)
        folds = splits.folds(dataset.threaded, protocol)
        paths, hashes[protocol] = _run(home, dataset, folds, own, seeds, protocol == "pheme-9"), dataset.hash
        results[protocol] = studying.measure_variants(paths, dataset, of_streams=False)

    dataset = embed(build_threads(ingest(fetched(home, "pheme", STREAMS)).posts), FlowEncoder(home, params))
    paths = _run(home, dataset, splits.of_streams(dataset.threaded, WRITTEN), params, seeds, True)
    results[STREAMS] = studying.measure_variants(paths, dataset, of_streams=True)
    return _publish(home, params, results, hashes["pheme-9"])


def _run(
    folder: Folder, dataset: Dataset, folds: list[splits.Fold], params: Params, seeds: int, in_full: bool
) -> list[Path]:
    """The files that hold each fold's scores."""
    paths = [studying.result_path(folder, dataset, fold, params, seeds, in_full) for fold in folds]
    waiting = [(fold, path) for fold, path in zip(folds, paths, strict=True) if not is_whole(path)]
    shared = {"params": params, "seeds": seeds, "in_full": in_full, "code": studying.code()}
    calls = [{"fold": fold, **shared} for fold, _ in waiting]
    for number, scores in fan_out(_fold, calls, params.experiment.scheduler, dataset=dataset):
        fold, path = waiting[number]
        write_tables(path, scores._asdict())
        log.info(f"  held out {fold.name}")
    return paths


@step(name="study a fold", task_run_name="{fold.name}")
def _fold(dataset: Dataset, fold: splits.Fold, params: Params, seeds: int, in_full: bool, code: str) -> Scores:
    from hearsay.training.study.variants import study_fold  # TensorFlow, which a cached study is spared

    check_same_code(studying.code(), code)
    return study_fold(dataset.threaded, dataset.embeddings, fold, params, seeds, in_full)


_publish = retried_step(studying.publish, name="tables of the study")
