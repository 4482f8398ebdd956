"""The champion: the exported verifier that `models/manifest.json` names."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hearsay.encoders.encoder import Encoder
from hearsay.errors import HearsayError, InputError
from hearsay.folder import FORMAT, Folder, check_format, shipped
from hearsay.params import Params
from hearsay.params.encoder import EncoderParams
from hearsay.scoring.scores import Predictor

MANIFEST = "manifest.json"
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


def read_manifest(models: Path) -> Manifest | None:
    """None where `models` holds no champion of ours."""
    path = models / MANIFEST
    content = path.read_bytes() if path.is_file() else b""
    if b'"hearsay"' not in content:
        return None
    try:
        check_format(msgspec.json.decode(content, type=dict).get("hearsay"), f"The model in {models}")
        return msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise HearsayError(f"{path} is damaged ({error}). Restore it, or remove it and promote a run.") from error


def find_champion(folder: Folder) -> tuple[Path, Manifest]:
    """The models folder in force and its manifest: the working folder's own, or else the shipped one."""
    for models in (folder.models, shipped("models")):
        if manifest := read_manifest(models):
            return models, manifest
    raise HearsayError(f"There is no verifier in {folder.models}. Train one with `hearsay run`.")


def load_predictor(exported: Path) -> Predictor:
    settings = exported / "verifier.json"
    if not settings.is_file():
        raise HearsayError(f"The exported model in {exported} is missing. Restore it, or promote a run again.")
    kind = msgspec.json.decode(settings.read_bytes())["kind"]
    if kind not in LOADERS:
        raise InputError(f"The model in {exported} is of the unknown kind {kind!r}. Upgrade hearsay.")
    return import_module(LOADERS[kind]).load(exported)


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
