"""A bundle's files in a folder's `models/`.

Replacing `manifest.json` is the one step that changes the champion. Before it, each model's files are all in its own
folder, so nothing beside the manifest is ever another model's. `tidy` does the rest after it.
"""

import filecmp
import re
import shutil
from contextlib import suppress
from pathlib import Path

from hearsay.errors import InputError
from hearsay.folder import remove_drafts, replacing
from hearsay.scoring.champion import MANIFEST, MODEL_FOLDER, DamagedModel, Manifest, read_manifest
from hearsay.training.release import bundles

# People read these, so they sit beside the manifest under names that never change.
ON_TOP = (bundles.CARD, bundles.HELD_OUT)
# A model's folder, or the draft of one. Nothing else in models/ is ever removed, but for a draft of the manifest.
OUR_FOLDER = re.compile(rf"{MODEL_FOLDER.pattern}|\.{MODEL_FOLDER.pattern}-\w+")


def check_is_ours(models: Path) -> None:
    """Refuse a models/ in which a promotion would overwrite another project's files."""
    with suppress(DamagedModel):
        if read_manifest(models) is None and not _our_folders(models):
            for name in (MANIFEST, *ON_TOP):
                if (models / name).exists():
                    raise InputError(f"{models / name} is not hearsay's. Choose another working folder with -C.")


def install(bundle: Path, manifest: Manifest, models: Path) -> None:
    home = models / manifest.folder
    files = [path for path in bundle.iterdir() if path.name != MANIFEST]
    if not home.is_dir():
        with bundles.building(home) as draft:
            for path in files:
                shutil.copyfile(path, draft / path.name)
    with replacing(models / MANIFEST) as draft:
        shutil.copyfile(bundle / MANIFEST, draft)
        with suppress(DamagedModel):
            if previous := read_manifest(models):
                _move(ON_TOP, models, models / previous.folder)
        for path in files:
            _restore(path, home / path.name)


def repair(bundle: Path, manifest: Manifest, models: Path) -> None:
    """Put back any file of the champion that differs from its bundle's. The card may have been added to."""
    for path in bundles.model_files(bundle):
        _restore(path, (models if path.name in ON_TOP else models / manifest.folder) / path.name)


def tidy(models: Path, champion: Manifest) -> None:
    _move(ON_TOP, models / champion.folder, models)
    for path in _our_folders(models):
        if path.name != champion.folder:
            shutil.rmtree(path)
    remove_drafts(models / MANIFEST)


def gather(models: Path, champion: Manifest, bundle: Path) -> None:
    """Put an installed champion together again, in the new folder `bundle`."""
    bundle.mkdir()
    for path in [*(models / name for name in (MANIFEST, *ON_TOP)), *(models / champion.folder).glob("[!.]*")]:
        if path.is_file():
            shutil.copyfile(path, bundle / path.name)


def _restore(source: Path, target: Path) -> None:
    if not (target.is_file() and filecmp.cmp(source, target, shallow=False)):
        with replacing(target) as draft:
            shutil.copyfile(source, draft)


def _move(names: tuple[str, ...], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).exists():
            target.mkdir(exist_ok=True)
            (source / name).replace(target / name)


def _our_folders(models: Path) -> list[Path]:
    return [path for path in models.glob("*") if path.is_dir() and OUR_FOLDER.fullmatch(path.name)]
