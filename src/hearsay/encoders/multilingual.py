"""Whether the multilingual model is used. It is large, and an English stream's stray posts are not worth a download."""

import threading
import time

import polars as pl

from hearsay.encoders.files import is_on_this_machine, log, model_files
from hearsay.encoders.pretrained import ENGLISH, MULTILINGUAL, Pretrained
from hearsay.errors import HearsayError
from hearsay.params.encoder import EncoderParams

SWITCHED_OFF = "The post is not in English, and encoder.languages is set to english."
NOT_IN_FOLDER = "The post is not in English, and encoder.folder does not hold the multilingual model."
TOO_FEW = "The post is not in English. Set encoder.languages to all to download the multilingual model and score it."
NOT_DOWNLOADED = "The post is not in English, and the multilingual model could not be downloaded."

# The model is downloaded once this share of the posts need it, and this many more: a stream's first posts prove little.
_SHARE, _MORE = 0.1, 2
_RETRY_SECONDS = 600


def sentence_models(params: EncoderParams) -> list[Pretrained]:
    """Those that a service must have before it starts, and that a Bento holds."""
    wanted = params.languages == "all" or (
        params.languages == "auto" and is_on_this_machine(MULTILINGUAL, params.folder)
    )
    return [ENGLISH, MULTILINGUAL] if wanted else [ENGLISH]


class MultilingualChoice:
    """It counts the posts that it has been asked about, so a stream may come in small batches."""

    def __init__(self, params: EncoderParams) -> None:
        self._params = params
        self._lock = threading.Lock()
        self._posts = self._foreign = 0
        self._is_ready = False
        self._retry_at = 0.0

    def settle(self, routes: pl.DataFrame, events: pl.Series) -> pl.DataFrame:
        """`routes`, in which the multilingual model's posts become `unjudgeable` if it is not to be had."""
        foreign = routes["multilingual"]
        self._posts += len(foreign)
        if not foreign.any() or self._is_ready:
            return routes
        with self._lock:
            self._foreign += int(foreign.sum())
            reason = self._why_not(foreign, events)
            self._is_ready = reason is None
        if reason is None:
            return routes
        why = pl.when("multilingual").then(pl.lit(reason)).otherwise("unjudgeable")
        return routes.with_columns(multilingual=False, unjudgeable=why)

    def _why_not(self, foreign: pl.Series, events: pl.Series) -> str | None:
        languages, folder = self._params.languages, self._params.folder
        if languages == "english":
            return SWITCHED_OFF
        if languages == "auto" and not is_on_this_machine(MULTILINGUAL, folder):
            if folder is not None:
                return NOT_IN_FOLDER
            by_event = pl.DataFrame([events, foreign]).group_by("event").agg(pl.sum("multilingual"), pl.len())
            counts = [(self._foreign, self._posts), *by_event.drop("event").iter_rows()]
            if all(needing < _MORE + _SHARE * posts for needing, posts in counts):
                return TOO_FEW
        if time.monotonic() < self._retry_at:
            return NOT_DOWNLOADED
        try:
            model_files(MULTILINGUAL, folder)
        except HearsayError as error:
            if languages == "all" or folder is not None:
                raise
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            log.warning(f"Posts that are not in English are left unscored. {error}")
            return NOT_DOWNLOADED
        return None
