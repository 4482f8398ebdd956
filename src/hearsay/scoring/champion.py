"""The champion: the exported verifier that `models/manifest.json` names."""

import re
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hearsay.encoders.encoder import Encoder
from hearsay.errors import HearsayError, InputError
from hearsay.folder import Folder, check_format, shipped
from hearsay.params import Params
from hearsay.params.encoder import EncoderParams
from hearsay.scoring.scores import Predictor

FORMAT = 1
MANIFEST = "manifest.json"
MODEL_FOLDER = re.compile("verifier-[0-9a-f]{8}")
# The module that loads each `kind` in verifier.json.
LOADERS = {"branches": "hearsay.papers.branches", "stories": "hearsay.scoring.story_model"}


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    hearsay: int = FORMAT  # the format version, and the mark that tells our manifest from another project's
    name: str
    version: str
    folder: str  # beside the manifest; it holds the exported model and is never rewritten
    run: str
    encoder: str
    synthetic: bool = False
    trained_on: dict[str, Any] = {}
    metrics: dict[str, float] = {}  # on events that were held out

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}" + (" (trained on synthetic data)" if self.synthetic else "")


class Champion(NamedTuple):
    manifest: Manifest
    predictor: Predictor
    encoder: Encoder


class DamagedModel(HearsayError):
    """A file of the champion is cut, emptied or lost."""


def damaged(path: Path) -> DamagedModel:
    return DamagedModel(f"{path} is damaged. Restore it, or install a run's model with `hearsay promote RUN`.")


def read_manifest(models: Path) -> Manifest | None:
    """None where `models` holds no champion of ours."""
    path = models / MANIFEST
    if not path.is_file():
        return None
    content = path.read_bytes()
    if b'"hearsay"' not in content and not any(MODEL_FOLDER.fullmatch(other.name) for other in models.iterdir()):
        return None  # another project's
    try:
        check_format(msgspec.json.decode(content, type=dict)["hearsay"], f"The model in {models}", FORMAT)
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, KeyError) as error:
        raise damaged(path) from error


def find_champion(folder: Folder) -> tuple[Path, Manifest]:
    """The models folder in force and its manifest: the working folder's own, or else the shipped one."""
    for models in (folder.models, shipped("models")):
        if manifest := read_manifest(models):
            return models, manifest
    raise HearsayError(f"There is no verifier in {folder.models}. Train one with `hearsay run`.")


def load_predictor(exported: Path) -> Predictor:
    try:
        kind = msgspec.json.decode((exported / "verifier.json").read_bytes())["kind"]
        if kind not in LOADERS:
            raise InputError(f"The model in {exported} is of the unknown kind {kind!r}. Upgrade hearsay.")
        return import_module(LOADERS[kind]).load(exported)
    except (HearsayError, ImportError, PermissionError):
        raise
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        raise damaged(exported) from error


def load_champion(folder: Folder, params: Params) -> Champion:
    models, manifest = find_champion(folder)
    if manifest.encoder != Encoder.name:
        raise InputError(
            f"The model {manifest.title} was trained with the encoder {manifest.encoder}, not {Encoder.name}. "
            "Train it again with `hearsay run`, or use the release of hearsay that made it."
        )
    return Champion(manifest, *_load((models / manifest.folder).resolve(), params.encoder))


@lru_cache(maxsize=1)
def _load(exported: Path, encoder: EncoderParams) -> tuple[Predictor, Encoder]:
    """Calls from one program share the model, and the vectors that the encoder remembers."""
    return load_predictor(exported), Encoder(encoder)
