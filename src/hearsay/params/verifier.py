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
    crowding: Share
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


class Adapting(Section):
    anchor: Positive
    batches: Count


class Stance(Section):
    doubt: Positive
    contradiction: Positive
    claimed: Share


class Priority(Section):
    untrue: Share
    doubts: Positive
    doubt_share: Share
    reply: Share
    copy: Share
    spread: Positive
    off_topic: Share
    on_topic: tuple[Share, Share]
    repeat: Share
    repeating: tuple[Share, Share]
    related: Share
    notable: Share


class Verdicts(Section):
    precision: Share
    event_precision: Share
    recall: Share
    wrongly_cleared: Share
    stories: Count
    events: Count


class Verifier(Section):
    grouping: Grouping
    network: Network
    adapting: Adapting
    stance: Stance
    priority: Priority
    verdicts: Verdicts
