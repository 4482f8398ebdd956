"""Episodes: runs of adjacent moments, which a reader takes as one thing that happened."""

from collections.abc import Iterable
from typing import NamedTuple

from hearsay.result import Moment


class Episode(NamedTuple):
    event: str | None
    moments: list[Moment]

    @property
    def start(self) -> str:
        return self.moments[0]["start"]

    @property
    def end(self) -> str:
        return self.moments[-1]["end"]

    @property
    def posts(self) -> int:
        return sum(moment["count"] for moment in self.moments)

    @property
    def headline(self) -> str:
        """Of the lines that lead its moments' summaries, the one that most posts repeat."""
        leads = [moment["summary"][0] for moment in self.moments if moment["summary"]]
        return max(leads, key=lambda line: line["copies"])["text"] if leads else self.moments[0]["reason"]


def group_episodes(moments: Iterable[Moment]) -> list[Episode]:
    """In order of event and time."""
    episodes: list[Episode] = []
    for moment in sorted(moments, key=lambda moment: (moment["event"] or "", moment["start"])):
        if episodes and (episodes[-1].event, episodes[-1].end) == (moment["event"], moment["start"]):
            episodes[-1].moments.append(moment)
        else:
            episodes.append(Episode(moment["event"], [moment]))
    return episodes
