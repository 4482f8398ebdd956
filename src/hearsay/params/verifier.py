"""The default verifier."""

from typing import Annotated, Literal

from msgspec import Meta

from hearsay.params.section import Count, Positive, Section, Share

SignalGroup = Literal["stance", "wording", "accounts", "corroboration", "meaning"]


class Grouping(Section):
    wording: Share
    numbers: Positive
    hours: Positive
    neighbours: Count
    threshold: Share
    caution: Annotated[float, Meta(ge=0)]


class Penalties(Section):
    stance: Positive
    detection: Positive
    veracity: Positive


class Network(Section):
    hidden: Count
    steps: Count
    learning_rate: Positive
    penalties: Penalties
    without: tuple[SignalGroup, ...]


class Verdicts(Section):
    precision: Share
    stories: Count
    events: Count


class Verifier(Section):
    grouping: Grouping
    network: Network
    verdicts: Verdicts
