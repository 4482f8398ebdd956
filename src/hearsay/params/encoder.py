"""Settings of the sentence encoder."""

from typing import Annotated, Literal

from msgspec import Meta

from hearsay.params.section import Count, Section, Share


class InFull(Section):
    posts: Count
    share: Share


class EncoderParams(Section):
    languages: Literal["auto", "all", "english"]
    folder: str | None
    threads: Annotated[int, Meta(ge=1)] | None
    remembered: Annotated[int, Meta(ge=0)]
    in_full: InFull
