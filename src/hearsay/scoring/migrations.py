"""An export of format 1 as one of today's. Its network is unchanged, and its inputs get names."""

from math import nan
from typing import Any

from hearsay.encoders.encoder import WIDTH
from hearsay.scoring.exports import Column, Input, Settings
from hearsay.scoring.signals import OF_CONTEXT
from hearsay.scoring.verdicts import Calibration

# Its traits in its own order, under today's names. Those from "support" on no longer exist.
_CUES = """hedge citing saying confirming authority urgency refuting correcting negating contrast sourcing asking
agreeing sympathy donations insult joking first_person second_person affected_people question exclamation number
quotation shouting link length""".split()  # noqa: SIM905
_OF_FIRSTS = [*_CUES, "verified", "followers"]
_OF_REPLIES = [*_OF_FIRSTS, "support", "deny", "query"]
_DOUBT = {"hedge", "refuting", "correcting", "negating", "sourcing"}
_DIRECTED = _DOUBT | {"confirming", "question", "verified", "followers"}, _DOUBT | {"support", "deny", "query"}


def from_format_1(stored: dict[str, Any]) -> Settings:
    """It pooled similar posts in several ways, which are now one. Its verdicts met a weaker rule, and are dropped."""
    names = [f"similar_{name}" for name in _OF_FIRSTS] + [f"replies_{name}" for name in _OF_REPLIES]
    pooled = [Column(name, usual) for name, usual in zip(names, stored["usual"], strict=True)]
    own = [Column(name, column.centre) for name, column in zip(_CUES, pooled, strict=False)]
    directed = [
        each for each in pooled if each.signal.partition("_")[2] in _DIRECTED[each.signal.startswith("replies")]
    ]
    count, gone = Column("similar_posts"), Column("gone")
    context = [Column(f"{place}_{cue}") for place in ("parent", "first") for cue in OF_CONTEXT]
    likeness = [Column("is_direct"), Column("like_first", 0, 2), Column("like_parent", 0, 2), Column("echo", 0, 4)]
    curves = stored["calibrations"][-1]
    return Settings(
        heads=tuple(stored["heads"]),
        inputs={
            "vector": Input((Column("vector", width=WIDTH),)),
            "post": Input((*map(Column, _CUES), *context, *likeness, Column("is_first", 0, 3))),
            "meaning": Input((Column("meaning", width=WIDTH),)),
            "reaction": Input((Column("gone", width=WIDTH + 1),)),
            "behaviour": Input((*own, *pooled[: len(_CUES)] * 3, *pooled, count, *[gone] * 28), nan),
            "signals": Input((*pooled, *directed * 2, count, gone, count, *[gone] * 30), nan),
        },
        smoothing=stored["smoothing"],
        calibration=Calibration(tuple(curves["rumour"]), tuple(curves["veracity"])),
    )
