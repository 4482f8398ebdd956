"""Settings of the sentence encoder. None of them changes a vector."""

from typing import Annotated

from msgspec import Meta

from hearsay.params.section import Section


class EncoderParams(Section):
    folder: str | None
    threads: Annotated[int, Meta(ge=1)] | None
    remembered: Annotated[int, Meta(ge=0)]
