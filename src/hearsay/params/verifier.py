"""The default verifier."""

from typing import Annotated

from msgspec import Meta

from hearsay.params.section import Count, Positive, Section, Share


class Grouping(Section):
    wording: Share
    numbers: Positive
    hours: Positive
    fade: Share
    translated: Share
    least: Share
    neighbours: Count
    threshold: Share
    doubting: Share
    caution: Annotated[float, Meta(ge=0)]


class Penalties(Section):
    shared: Positive
    stance: Positive
    worth: Positive
    detection: Positive
    veracity: Positive


class Network(Section):
    hidden: Count
    shared: bool
    dropout: Share
    batches: Count
    learning_rate: Positive
    penalties: Penalties
    smoothing: Share


class Priority(Section):
    untrue: Share
    doubts: Positive
    doubt_share: Share
    reply: Share
    copy: Share
    spread: Positive
    repeat: Share
    repeating: tuple[Share, Share]


class Verdicts(Section):
    precision: Share
    event_precision: Share
    wrongly_cleared: Share
    stories: Count
    events: Count


class Verifier(Section):
    grouping: Grouping
    network: Network
    priority: Priority
    verdicts: Verdicts
