"""The default verifier."""

from typing import Literal

from hearsay.params.section import Count, Positive, Section, Share

SignalGroup = Literal["stance", "wording", "accounts", "corroboration", "meaning"]


class Grouping(Section):
    wording: Share
    hours: Positive
    threshold: Share
    caution: Share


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
