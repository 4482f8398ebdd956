"""Episodes: runs of adjacent moments, which a reader takes as one thing that happened."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hearsay.result import Moment, SummaryLine

_TRIMMINGS = re.compile(r"^RT |[@#]\w+|https?:\S*|\W")


class Episode(NamedTuple):
    event: str | None
    moments: list[Moment]
    before: list[Moment]  # those of the event's previous episode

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
        """Of the lines that lead its moments' summaries, the one that most posts repeat.

        Where the previous episode already had a summary's first line, all its lines compete.
        """
        shown_before = {_wording(line) for moment in self.before for line in moment["summary"]}
        summaries = [moment["summary"] for moment in self.moments if moment["summary"]]
        leads = [line for lines in summaries for line in (lines if _wording(lines[0]) in shown_before else lines[:1])]
        return max(leads, key=lambda line: line["copies"])["text"] if leads else self.moments[0]["reason"]


def group_episodes(moments: Iterable[Moment]) -> list[Episode]:
    """In order of event and time."""
    episodes: list[Episode] = []
    for moment in sorted(moments, key=lambda moment: (moment["event"] or "", moment["start"])):
        if episodes and (episodes[-1].event, episodes[-1].end) == (moment["event"], moment["start"]):
            episodes[-1].moments.append(moment)
        else:
            before = episodes[-1].moments if episodes and episodes[-1].event == moment["event"] else []
            episodes.append(Episode(moment["event"], [moment], before))
    return episodes


def _wording(line: SummaryLine) -> str:
    return _TRIMMINGS.sub("", line["text"]).casefold()
