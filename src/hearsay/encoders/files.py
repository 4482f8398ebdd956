"""A pretrained model's files: downloaded, checked and converted once, or found in the folder that the user names."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import NamedTuple

from hearsay.encoders.pretrained import CONFIG, PUBLISHED_NETWORK, WEIGHTS, Pretrained
from hearsay.errors import HearsayError, InputError
from hearsay.folder import replacing, write_atomically

# A converted network is named by this and by its own checksum. The number rises when the conversion changes.
_CONVERTED = "int8-v1"

log = logging.getLogger("hearsay.encoders")


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


def model_files(model: Pretrained, folder: str | None) -> ModelFiles:
    """Files that are known to be whole. Nothing is downloaded if they are on this machine, or if `folder` is named."""
    network = _checked(model, PUBLISHED_NETWORK, folder) if model.is_published_in_int8 else None
    return ModelFiles(network or _converted(model, folder), _checked(model, model.tokenizer, folder))


def is_on_this_machine(model: Pretrained, folder: str | None) -> bool:
    """Whether the model's files are here already. They are not checked."""
    wanted = [model.tokenizer] if _conversions(model, folder) else list(model.sha256)
    return all(_local(model, name, folder).is_file() for name in wanted)


def copy_model(model: Pretrained, folder: str | None, into: Path) -> None:
    """Add the model to `into`, ready to run. That can then be named as `encoder.folder` on any machine."""
    network, tokenizer = model_files(model, folder)
    name = PUBLISHED_NETWORK if model.is_published_in_int8 else network.name
    for source, copy in ((network, name), (tokenizer, model.tokenizer)):
        with replacing(into / model.subfolder / copy) as draft:
            shutil.copyfile(source, draft)


def download(model: Pretrained, name: str, again: bool = False) -> Path:
    """One file of the model's repository, through Hugging Face's cache."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.repository, name, revision=model.revision, force_download=again))
    except Exception as error:  # the hub's client lets through the errors of whichever HTTP library it uses
        cause = (
            error.strerror if isinstance(error, OSError) and error.strerror else "the connection failed or was refused"
        )
        raise HearsayError(f"{model.repository} could not be downloaded: {cause}. {_remedy(model)}") from error


def _checked(model: Pretrained, name: str, folder: str | None) -> Path:
    path = _local(model, name, folder)
    if _sha256(path) == model.sha256[name]:
        return path
    if folder is not None:
        raise InputError(
            f"{path} is missing or is not the file that hearsay's models were trained with. "
            f"Copy {name} from {model.repository} at revision {model.revision}, or set encoder.folder to null."
        )
    if name in (WEIGHTS, PUBLISHED_NETWORK):
        log.warning(f"Downloading {model.repository} ({model.megabytes} MB). This is done once.")
    path = download(model, name, again=path.exists())
    if _sha256(path) != model.sha256[name]:
        path.resolve().unlink()
        raise HearsayError(
            f"The download of {name} from {model.repository} is not the published file. "
            f"A proxy or a sign-in page may have answered in its place. {_remedy(model)}"
        )
    return path


def _converted(model: Pretrained, folder: str | None) -> Path:
    for path in _conversions(model, folder):
        if path.stem == f"{_CONVERTED}-{_sha256(path)}":
            return path
    from hearsay.encoders.conversion import convert

    network = convert(_checked(model, CONFIG, folder), _checked(model, WEIGHTS, folder))
    path = _assets(model) / f"{_CONVERTED}-{hashlib.sha256(network).hexdigest()}.onnx"
    try:
        write_atomically(path, network)
    except OSError as error:
        raise HearsayError(
            f"{model.repository} could not be stored in {path.parent}: {error.strerror}. "
            "Make room there, or name another place with the variable HF_HOME."
        ) from error
    return path


def _conversions(model: Pretrained, folder: str | None) -> list[Path]:
    places = [_local(model, "", folder)] if folder is not None else []
    return [path for place in (*places, _assets(model)) for path in sorted(place.glob(f"{_CONVERTED}-*.onnx"))]


def _local(model: Pretrained, name: str, folder: str | None) -> Path:
    """Where the published file is, or would be."""
    if folder is not None:
        return Path(folder).expanduser() / model.subfolder / name
    from huggingface_hub import constants

    repository = "--".join(["models", *model.repository.split("/")])
    return Path(constants.HF_HUB_CACHE, repository, "snapshots", model.revision, name)


def _assets(model: Pretrained) -> Path:
    """Hugging Face's place for what other libraries make from its files."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "hearsay", model.repository.replace("/", "--"), model.revision)


def _sha256(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _remedy(model: Pretrained) -> str:
    files = ", ".join(Path(model.subfolder, name).as_posix() for name in model.sha256)
    return f"Try again when online, or put {files} in a folder and name it in params.yaml as encoder.folder."
