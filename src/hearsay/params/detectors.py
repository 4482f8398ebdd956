"""The detectors' constants, and the settings of a live stream."""

from typing import Annotated

from msgspec import Meta

from hearsay.durations import seconds
from hearsay.params.section import Count, Positive, Section, Share

Weight = Annotated[float, Meta(gt=0, le=1)]


class HanParams(Section):
    alpha: Weight
    span: Annotated[int, Meta(ge=1, le=100)]
    blend: Share
    calibration: Annotated[int, Meta(ge=1, le=10_000)]
    threshold_cap: Positive
    least_count: Annotated[int, Meta(ge=0)]


class HsiehParams(Section):
    alpha: Positive
    beta: Annotated[float, Meta(ge=0)]


class ZubiagaParams(Section):
    share: Share


class AdaptiveParams(Section):
    smoothing: Weight
    noise: Annotated[float, Meta(ge=0.001, le=1)]
    rise: Positive
    step: Positive
    step_in_decay: Positive
    claim: Positive
    lively: Positive
    reports: Positive


class Detectors(Section):
    han: HanParams
    hsieh: HsiehParams
    zubiaga: ZubiagaParams
    adaptive: AdaptiveParams


class Live(Section):
    lateness: str | None
    history: Count

    def __post_init__(self) -> None:
        if self.lateness is not None:
            seconds(self.lateness)
