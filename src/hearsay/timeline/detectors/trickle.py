"""The first post of a story, in a stream too sparse for counts to say anything: most of its words are new.

How new is enough depends on the stream, so the bar tracks a quantile. It rises with each window that passes it and
sinks with time, which holds such windows to one in a hundred in the long run, whatever the posts say.
"""

from typing import Annotated

from msgspec import Meta, Struct

LOWEST = 0.5  # of a post's words
RISE = 0.05
RATE = 0.01


class Trickle(Struct, forbid_unknown_fields=True):
    bar: Annotated[float, Meta(ge=LOWEST, le=1 + RISE)] = LOWEST

    def observe(self, unheard: float, windows: int) -> bool:
        """Whether a post with this share of new words passes, so many windows after the last call."""
        self.bar = max(LOWEST, self.bar - RISE * RATE * windows)
        passes = unheard > self.bar
        self.bar += RISE * passes
        return passes
