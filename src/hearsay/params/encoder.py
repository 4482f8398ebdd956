"""Settings of the sentence encoder. None of them changes a vector."""

from typing import Annotated

from msgspec import Meta, Struct


class EncoderParams(Struct, frozen=True, forbid_unknown_fields=True):
    folder: str | None
    threads: Annotated[int, Meta(ge=1)] | None
    remembered: Annotated[int, Meta(ge=0)]
