"""Changing the champion, in the working folder and in the registry.

The two cannot change in one step. The folder decides, and whatever uses the registry starts with `synchronise`, which
finishes a promotion that was stopped.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from filelock import FileLock

from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder, shipped
from hearsay.params import Params
from hearsay.scoring.champion import MODEL_FOLDER, DamagedModel, Manifest, damaged, load_champion, read_manifest
from hearsay.training import tracking
from hearsay.training.datasets import Dataset
from hearsay.training.release import bundles, gate, installing, registry
from hearsay.training.release.gate import Decision
from hearsay.training.tracking.experiments import Experiment

HISTORY = "champions"


class PromotionResult(TypedDict):
    promoted: bool
    reason: str
    champion: str | None


def promote_if_better(
    folder: Folder, export: Path, experiment: Experiment, dataset: Dataset, params: Params
) -> PromotionResult:
    """Register the challenger, and make it the champion only by the rule in `params.promotion`."""
    with _locked(folder) as scratch:
        _synchronise(folder)
        # Two exports of one network differ in their bytes, and a run's model may be a champion's only other copy.
        if not (bundle := _stored_whole(folder, experiment.run, scratch)):
            shutil.unpack_archive(export, bundle := scratch / "challenger", "zip")
        challenger = bundles.assemble(bundle, experiment, dataset, params)
        _check_usable(bundle, challenger, scratch, params)
        models, champion = _champion_in_use(folder)
        registered = registry.register(folder, bundle, challenger, experiment.run)
        if champion and champion.version == challenger.version:
            if models == folder.models:
                installing.repair(bundle, champion, models)
            return {"promoted": False, "reason": "this model is the champion already", "champion": champion.title}
        if _would_ship_sample_model(folder, challenger):
            decision = Decision(False, "a model trained on the sample never replaces the shipped one")
        elif champion is None:
            decision = Decision(True, "there was no champion")
        else:
            installing.gather(models, champion, theirs := scratch / "champion")
            if not bundles.is_whole(theirs, champion):  # cut predictions would be easy to beat
                raise damaged(models)
            decision = gate.challenge(theirs, champion, experiment, dataset, params)
        if decision.promote:
            _make_champion(folder, bundle, challenger, champion.title if champion else "nothing", decision.reason)
            champion = challenger
        registry.record_decision(folder, registered, str(decision), experiment.run)
    return {"promoted": decision.promote, "reason": decision.reason, "champion": champion.title if champion else None}


def promote_by_hand(folder: Folder, wanted: str, reason: str, params: Params) -> PromotionResult:
    """Make a run's model the champion whatever the rule says. This also rolls back, and repairs a damaged champion."""
    with _locked(folder) as scratch:
        replaced = "a damaged model"
        with suppress(DamagedModel):
            _synchronise(folder)
            replaced = previous.title if (previous := _champion_in_use(folder)[1]) else "nothing"
        run = tracking.find_run(folder, wanted)
        bundle = registry.download(folder, run, scratch)
        try:
            chosen = read_manifest(bundle)
            if chosen is None or not MODEL_FOLDER.fullmatch(chosen.folder):
                raise InputError(f"The model of the run {run.info.run_name} was not made by hearsay. Choose another.")
            _check_usable(bundle, chosen, scratch, params)
        except DamagedModel as error:
            raise HearsayError(
                f"The model of the run {run.info.run_name} is damaged in MLflow, so nothing has changed. "
                "`hearsay run` with that run's settings stores it again."
            ) from error
        if _would_ship_sample_model(folder, chosen):
            raise InputError(f"{chosen.title} cannot replace the shipped model. Promote it in another folder, with -C.")
        decision = Decision(True, f"chosen by hand: {reason}" if reason else "chosen by hand")
        _make_champion(folder, bundle, chosen, replaced, decision.reason)
        registry.record_decision(folder, _registered(folder, chosen), str(decision), run.info.run_id)
    return {"promoted": True, "reason": decision.reason, "champion": chosen.title}


def synchronise(folder: Folder) -> None:
    """Bring the rest of models/, and the registry, into line with the manifest."""
    with _locked(folder):
        _synchronise(folder)


@contextmanager
def _locked(folder: Folder) -> Iterator[Path]:
    """One promotion at a time, so that each is compared with the champion that it replaces. Gives a scratch folder."""
    installing.check_is_ours(folder.models)
    folder.runs.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.runs / "promotion.lock"), tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
    except OSError as error:
        raise HearsayError(
            f"A model could not be copied: {error}. There is still a whole champion. "
            f"Check the free space in {folder.root} and {tempfile.gettempdir()}, then run again."
        ) from error


def _champion_in_use(folder: Folder) -> tuple[Path, Manifest | None]:
    """The folder's own champion, or else the shipped one, and where it lies."""
    own = read_manifest(folder.models)
    return (folder.models, own) if own else (shipped("models"), read_manifest(shipped("models")))


def _stored_whole(folder: Folder, run_id: str, scratch: Path) -> Path | None:
    with suppress(HearsayError):
        bundle = registry.download(folder, tracking.find_run(folder, run_id), scratch)
        if (manifest := read_manifest(bundle)) and bundles.is_whole(bundle, manifest):
            return bundle
    return None


def _check_usable(bundle: Path, manifest: Manifest, scratch: Path, params: Params) -> None:
    """Refuse a model that `verify` could not use."""
    if not bundles.is_whole(bundle, manifest):
        raise damaged(bundle)
    trial = Folder(scratch / "trial")
    installing.install(bundle, manifest, trial.models)
    load_champion(trial, params)


def _make_champion(folder: Folder, bundle: Path, manifest: Manifest, replaced: str, reason: str) -> None:
    """The record comes first, so that a server that is down stops the promotion while nothing has changed."""
    tags = {"champion": manifest.title, "run": manifest.run, "replaced": replaced, "reason": reason}
    with tracking.open_run(folder, HISTORY, f"promote {manifest.title}", tags=tags):
        try:
            installing.install(bundle, manifest, folder.models)
        finally:
            _synchronise(folder)


def _synchronise(folder: Folder) -> None:
    models, champion = _champion_in_use(folder)
    if champion is None:
        return
    if is_own := models == folder.models:
        installing.tidy(models, champion)
    aliased = registry.alias_of(folder, champion)
    if aliased and aliased.tags.get("version") == champion.version:
        if not aliased.tags.get("promotion", "").startswith("promoted"):
            registry.record_decision(folder, aliased, _why(folder, champion))
    # A folder that only borrows the shipped model has no say over an alias that a teammate's folder has set.
    elif aliased is None or is_own:
        registry.set_alias(folder, _registered(folder, champion))
        if aliased:
            registry.record_decision(folder, aliased, f"replaced by {champion.title}")
        registry.record_decision(folder, _registered(folder, champion), _why(folder, champion))


def _why(folder: Folder, champion: Manifest) -> str:
    records = tracking.runs_tagged(folder, HISTORY, "champion", champion.title)
    reasons = [run.data.tags["reason"] for run in records if "reason" in run.data.tags]
    return str(Decision(True, reasons[0] if reasons else "it came with hearsay, or with the folder's models/"))


def _registered(folder: Folder, champion: Manifest) -> registry.ModelVersion:
    """A champion that came by git or in the wheel is registered now, so that there is a run to roll back to."""
    if found := registry.find_version(folder, champion):
        return found
    with tempfile.TemporaryDirectory() as scratch:
        installing.gather(_champion_in_use(folder)[0], champion, bundle := Path(scratch, "champion"))
        with tracking.open_run(folder, HISTORY, f"adopt {champion.title}", tags={"champion": champion.title}) as run:
            run.log(metrics=champion.metrics)
            return registry.register(folder, bundle, champion, run.id)


def _would_ship_sample_model(folder: Folder, manifest: Manifest) -> bool:
    return manifest.synthetic and folder.models.resolve() == shipped("models")
