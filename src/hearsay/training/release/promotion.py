"""Changing the champion.

Replacing `models/manifest.json` is the one step that commits a promotion. Before it, each model's files are all in
its own folder, so nothing beside the manifest is ever another model's. `settle` does the rest after it. Whatever uses
the registry starts with `settle` too, which finishes a promotion that a power cut stopped.
"""

import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from filelock import FileLock

from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder, remove_drafts, replacing, shipped
from hearsay.params import Params
from hearsay.scoring.champion import MANIFEST, Manifest, load_champion, read_manifest
from hearsay.training import tracking
from hearsay.training.datasets import Dataset
from hearsay.training.release import bundles, gate, registry
from hearsay.training.tracking.experiments import Experiment

HISTORY = "champions"
# People read these, so they sit beside the manifest under names that never change.
ON_TOP = (bundles.CARD, bundles.HELD_OUT)
# A model's folder, or the draft of one. Nothing else in models/ is ever removed, but for a draft of the manifest.
OUR_FOLDER = re.compile(rf"{bundles.FOLDER_PREFIX}[0-9a-f]{{8}}|\.{bundles.FOLDER_PREFIX}[0-9a-f]{{8}}-\w+")


class Outcome(TypedDict):
    promoted: bool
    reason: str
    champion: str | None


def promote_if_better(
    folder: Folder, exported: Path, experiment: Experiment, dataset: Dataset, params: Params
) -> Outcome:
    """Register the challenger, and make it the champion only by the rule in `params.promotion`."""
    with _turn(folder) as scratch:
        challenger = bundles.assemble(exported, experiment, dataset, params, bundle := scratch / "challenger")
        champion = copy_champion(folder, scratch / "champion")
        registry.register(folder, bundle, challenger, experiment.run)
        if champion and champion.version == challenger.version:
            return {"promoted": False, "reason": "this model is the champion already", "champion": champion.title}
        if _would_ship_fiction(folder, challenger):
            decision = gate.Decision(False, "a model trained on the sample never replaces the shipped one")
        elif champion is None:
            decision = gate.Decision(True, "there was no champion")
        else:
            decision = gate.challenge(scratch / "champion", champion, experiment.scores, dataset, params)
        with tracking.connect(folder) as client:
            verdict = f"{'promoted' if decision.promote else 'not promoted'}: {decision.reason}"
            client.set_tag(experiment.run, "promotion", verdict)
        if decision.promote:
            _crown(folder, bundle, challenger, champion, decision.reason)
        reigning = challenger if decision.promote else champion
        return {
            "promoted": decision.promote,
            "reason": decision.reason,
            "champion": reigning.title if reigning else None,
        }


def promote_by_hand(folder: Folder, wanted: str, reason: str, params: Params) -> Outcome:
    """Make a run's model the champion whatever the rule says. Naming an earlier champion's run rolls back."""
    with _turn(folder) as scratch:
        run = tracking.find_run(folder, wanted)
        bundle = registry.download(folder, run, scratch)
        chosen = read_manifest(bundle)
        if chosen is None or not OUR_FOLDER.fullmatch(chosen.folder):
            raise InputError(f"The model of the run {run.info.run_name} was not made by hearsay. Choose another run.")
        trial = Folder(scratch / "trial")
        _install(bundle, chosen, trial.models)
        load_champion(trial, params)  # refuses a model that `verify` could not use
        if _would_ship_fiction(folder, chosen):
            raise InputError(f"{chosen.title} cannot replace the shipped model. Promote it in another folder, with -C.")
        reason = f"chosen by hand: {reason}" if reason else "chosen by hand"
        _crown(folder, bundle, chosen, copy_champion(folder, scratch / "champion"), reason)
    return {"promoted": True, "reason": reason, "champion": chosen.title}


def _check_models_folder(folder: Folder) -> None:
    """Refuse a models/ in which a promotion would overwrite another project's files."""
    if read_manifest(folder.models) is None and not _our_folders(folder.models):
        for name in (MANIFEST, *ON_TOP):
            if (folder.models / name).exists():
                raise InputError(f"{folder.models / name} is not hearsay's. Choose another working folder with -C.")


def copy_champion(folder: Folder, bundle: Path) -> Manifest | None:
    """The champion in force, the folder's own or else the shipped one, put together again as a bundle."""
    for models in (folder.models, shipped("models")):
        if manifest := read_manifest(models):
            bundle.mkdir()
            _copy([*(models / name for name in (MANIFEST, *ON_TOP)), *(models / manifest.folder).glob("*")], bundle)
            return manifest
    return None


def settle(folder: Folder) -> None:
    """Bring the rest of models/, and the registry, into line with the manifest."""
    with _turn(folder):
        pass


@contextmanager
def _turn(folder: Folder) -> Iterator[Path]:
    """One promotion at a time, so that each is compared with the champion that it replaces. Gives a scratch folder."""
    _check_models_folder(folder)
    folder.runs.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.runs / "promotion.lock"), tempfile.TemporaryDirectory() as scratch:
            _settle(folder)
            yield Path(scratch)
    except OSError as error:
        raise HearsayError(
            f"A model could not be copied: {error}. There is still a whole champion. "
            f"Check the free space in {folder.root} and {tempfile.gettempdir()}, then run again."
        ) from error


def _crown(folder: Folder, bundle: Path, manifest: Manifest, previous: Manifest | None, reason: str) -> None:
    """The record comes first, so that a server that is down stops the promotion while nothing has changed."""
    tags = {"champion": manifest.title, "run": manifest.run, "replaced": previous.title if previous else "nothing"}
    record = tracking.open_run(folder, HISTORY, f"promote {manifest.title}", tags=tags | {"reason": reason})
    with record:
        try:
            _install(bundle, manifest, folder.models)
        finally:
            _settle(folder)


def _install(bundle: Path, manifest: Manifest, models: Path) -> None:
    if not (home := models / manifest.folder).is_dir():
        with bundles.building(home) as draft:
            _copy([path for path in bundle.iterdir() if path.name != MANIFEST], draft)
    with replacing(models / MANIFEST) as draft:
        shutil.copyfile(bundle / MANIFEST, draft)
        if previous := read_manifest(models):
            _move_readables(models, models / previous.folder)


def _copy(files: Iterable[Path], directory: Path) -> None:
    for path in filter(Path.is_file, files):
        shutil.copyfile(path, directory / path.name)


def _move_readables(source: Path, target: Path) -> None:
    for name in ON_TOP:
        if (source / name).exists():
            target.mkdir(exist_ok=True)  # promoting is also how a lost folder is made good
            (source / name).replace(target / name)


def _settle(folder: Folder) -> None:
    own = read_manifest(folder.models)
    if own:
        _move_readables(folder.models / own.folder, folder.models)
        for path in _our_folders(folder.models):
            if path.name != own.folder:
                shutil.rmtree(path)
        remove_drafts(folder.models / MANIFEST)
    champion = own or read_manifest(shipped("models"))
    if champion is None:
        return
    aliased = registry.alias_of(folder, champion)
    # A folder that only borrows the shipped model has no say over an alias that a teammate's folder has set.
    if aliased is None or (own and aliased.tags.get("version") != own.version):
        registry.set_alias(folder, registry.find_version(folder, champion) or _adopt(folder, champion))


def _adopt(folder: Folder, champion: Manifest) -> registry.ModelVersion:
    """Register a champion that came by git or in the wheel, so that there is a run to roll back to."""
    with tempfile.TemporaryDirectory() as scratch:
        copy_champion(folder, bundle := Path(scratch, "champion"))
        with tracking.open_run(folder, HISTORY, f"adopt {champion.title}", tags={"champion": champion.title}) as run:
            run.log(metrics=champion.metrics)
            return registry.register(folder, bundle, champion, run.id)


def _our_folders(models: Path) -> list[Path]:
    return [path for path in models.glob("*") if path.is_dir() and OUR_FOLDER.fullmatch(path.name)]


def _would_ship_fiction(folder: Folder, manifest: Manifest) -> bool:
    return manifest.synthetic and folder.models.resolve() == shipped("models")
