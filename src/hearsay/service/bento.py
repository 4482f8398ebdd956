"""The BentoML service: what `hearsay serve`, `bentoml serve` and `bentoml build` load."""

import hashlib
import os
from pathlib import Path
from typing import Any

import bentoml
import click
import msgspec
import yaml
from starlette.types import ASGIApp

from hearsay.encoders.files import copy_model, is_on_this_machine, model_files
from hearsay.encoders.multilingual import sentence_models
from hearsay.errors import HearsayError
from hearsay.evidence import store
from hearsay.evidence.checker import Checker
from hearsay.evidence.pairs import PAIR_MODELS
from hearsay.folder import Folder
from hearsay.params import load, override
from hearsay.places.finding import load_finder
from hearsay.scoring.champion import Champion, load_champion
from hearsay.service import openapi
from hearsay.service.answers import ENDPOINTS
from hearsay.service.guard import Guard
from hearsay.service.launch import OPTIONS
from hearsay.service.memory import ALLOCATORS

# BentoML gives workers no arguments, and runs those of a Bento in the folder with its params.yaml and models/.
FOLDER = Folder(Path(os.environ.get("HEARSAY_FOLDER", ".")).resolve())
PARAMS = load(FOLDER.root)
GUARD = Guard.from_settings(PARAMS.service)


class PackedEncoder(bentoml.models.BentoModel):
    """The encoder as an entry of BentoML's model store, which is made only when a Bento is built."""

    def to_info(self, alias: str | None = None) -> Any:
        if self.stored is None:
            with bentoml.models.create(self.tag) as entry:
                for model in PACKED:
                    copy_model(model, PARAMS.encoder.folder, Path(entry.path))
        return super().to_info(alias)

    def resolve(self, *_: Any) -> Any:
        return self.stored


class Document(dict[str, Any]):
    """An OpenAPI document in the two forms that BentoML asks for. Its own class cannot hold version 3.1."""

    def asdict(self) -> dict[str, Any]:
        return self


yaml.add_representer(Document, yaml.Dumper.represent_dict)


class GuardedService(bentoml.Service):
    """Routes are mounted, not declared with `bentoml.api`, which reads bodies of any size and logs the bad ones."""

    @property
    def openapi_spec(self) -> Document:
        return Document(openapi.document(PARAMS.service))

    def to_asgi(self, is_main: bool = True) -> ASGIApp:
        from hearsay.service.routes import Routes, guarded  # metrics can be made only in a worker

        champion, checker = _load_models()
        for path, endpoint in ENDPOINTS.items():  # ready means warm
            example = openapi.EXAMPLES[path]["a rumour"]
            endpoint.answer(endpoint.read(msgspec.json.encode(example), PARAMS), champion, checker)
        self.mount_asgi_app(Routes(champion, checker, PARAMS).app)
        return guarded(super().to_asgi(is_main), GUARD)


_HAS_EVIDENCE = bool(store.files(FOLDER) or PARAMS.evidence.trusted)
# A request may bring its own evidence, so a Bento also holds the models for that if this machine has them.
PACKED = sentence_models(PARAMS.encoder) + [
    model for model in PAIR_MODELS if _HAS_EVIDENCE or is_on_this_machine(model, PARAMS.encoder.folder)
]
ENCODER = PackedEncoder(f"hearsay-encoder:{hashlib.sha256(repr(PACKED).encode()).hexdigest()[:16]}")


class Hearsay:
    encoder = ENCODER

    @bentoml.on_deployment
    def set_allocators() -> None:
        """The workers start after this, and inherit them."""
        os.environ.update(ALLOCATORS)

    @bentoml.on_deployment
    def check() -> None:
        """Fail once and plainly here, or BentoML would restart a failing worker for ever."""
        command = click.get_current_context(silent=True)  # `bentoml serve` tells the service nothing of its --host
        try:
            GUARD.check_address((command and command.params.get("host")) or "127.0.0.1")
            _load_models()
        except HearsayError as error:
            if command is None:
                raise
            raise click.ClickException(str(error)) from None


service = bentoml.service(
    name="hearsay",
    description=openapi.DESCRIPTION,
    service_class=GuardedService,
    workers=PARAMS.service.workers,
    traffic={"timeout": PARAMS.service.timeout_seconds},
    http={"host": "127.0.0.1"},
)(Hearsay)


def _load_models() -> tuple[Champion, Checker]:
    """The champion and the evidence. It fails now if the files of a model that they need cannot be had."""
    # What a Bento holds was settled by the machine that built it.
    named = bentoml.models.get(service.bento.info.all_models[0].tag).path if service.bento else PARAMS.encoder.folder
    params = override(PARAMS, {"encoder.folder": named and str(FOLDER.root / Path(named).expanduser())})
    for model in sentence_models(params.encoder):
        model_files(model, params.encoder.folder)
    champion, given = load_champion(FOLDER, params), msgspec.json.decode(os.environ.get(OPTIONS, "{}"))
    checker = Checker.open(FOLDER, params, champion.encoder, list(map(Path, given.get("evidence", []))))
    checker = checker.trusting(given.get("trust", []))
    for model in PAIR_MODELS if checker.trusted or checker.indexes() else ():
        model_files(model, params.encoder.folder)
    load_finder(params.places.gazetteer)
    return champion, checker
