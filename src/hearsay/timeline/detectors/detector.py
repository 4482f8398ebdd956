"""What a detector is: the little that it remembers of a stream, and a step over one more window."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from hearsay.params.detectors import Detectors
from hearsay.timeline.windows import Window

# A state may come back from anyone. Within these bounds no step overflows, and NaN is outside them.
Tally = Annotated[int, Meta(ge=0, le=10**15)]
Amount = Annotated[float, Meta(ge=0, le=1e30)]


class Detector(Struct, tag_field="name", forbid_unknown_fields=True):
    """A subclass's fields are its whole state, which is plain JSON. Their defaults stand for a stream not yet begun."""

    reads_text: ClassVar[bool] = False

    def step(self, window: Window, params: Detectors) -> str | None:
        """Take in the next window that holds a post, and say why it is a moment, if it is one."""
        raise NotImplementedError


def spell_posts(count: int) -> str:
    return "1 post" if count == 1 else f"{count:,} posts"
