"""Every signal that the veracity head may use, and how to say it in plain words.

None is left out by hand. Each fit decides from its own training events how much they count.
"""

from typing import NamedTuple

FOR, EITHER, AGAINST = -1, 0, 1

# What a post does, for each of its cues, accounts and stances.
_DOES = {
    "hedge": "hedge",
    "report": "cite reports",
    "saying": "say who said it",
    "confirming": "bring up confirmation",
    "authority": "mention the authorities",
    "urgency": "are marked as breaking news",
    "refuting": "call it fake or untrue",
    "correcting": "speak of errors or lies",
    "negating": "say 'no', 'not' or 'never'",
    "contrast": "say 'but' or 'actually'",
    "sourcing": "bring up sources or proof",
    "asking": "say 'who', 'how' or 'why'",
    "agreeing": "agree",
    "sympathy": "express sympathy",
    "appeal": "appeal for help",
    "insult": "swear or insult",
    "joking": "joke",
    "first_person": "say 'I' or 'we'",
    "second_person": "say 'you'",
    "harm": "speak of casualties",
    "question": "ask a question",
    "exclamation": "exclaim",
    "number": "give a number",
    "quotation": "quote someone",
    "shouting": "are in capitals",
    "link": "have a link",
    "length": "are long",
    "verified": "are from verified accounts",
    "followers": "are from widely followed accounts",
}
_STANCES = {"support": "support it", "deny": "deny it", "query": "question it"}
# Directions that are assumed and not learnt. A fit may overrule those that are not `firm`.
_DOUBT = dict.fromkeys(("deny", "query", "refuting", "correcting", "negating", "sourcing"), AGAINST)
_OF_SOURCES = _DOUBT | {"hedge": AGAINST, "question": AGAINST, "confirming": FOR, "verified": FOR, "followers": FOR}
_OF_REPLIES = _DOUBT | {"hedge": AGAINST, "support": FOR}
_WHEN = {"before": "before it", "soon": "in the next two hours", "late": "after two hours"}
# The kinds of post whose echo of a claim is a signal.
ECHOING = {
    "verified": "verified accounts",
    "negating": "posts that say 'no', 'not' or 'never'",
    "confirming": "posts that bring up confirmation",
    "hedge": "posts that hedge",
}


class Signal(NamedTuple):
    pool: str
    column: str
    direction: int  # what more of it says of the claim
    words: str  # {0} is "more" or "fewer", and {1} is "more" or "less"

    @property
    def firm(self) -> bool:
        """Doubt can never make a claim more likely true."""
        return bool(self.direction) and (self.column.startswith("reply") or self.column.endswith(tuple(_DOUBT)))


def _signals(pool: str, kind: str, subject: str, *, directed_only: bool = False) -> list[Signal]:
    does, directions = (_DOES, _OF_SOURCES) if kind == "source" else (_DOES | _STANCES, _OF_REPLIES)
    return [
        Signal(pool, f"{kind}_{name}", directions.get(name, EITHER), f"{{0}} {subject} than usual {words}")
        for name, words in does.items()
        if name in directions or not directed_only
    ]


def _over_time(span: str) -> list[Signal]:
    when, echoed = _WHEN[span], "it is echoed {1} closely than usual"
    return [
        Signal("course", f"words_{span}", EITHER, f"its words are used {{1}} than usual {when}"),
        Signal("course", f"rarest_word_{span}", EITHER, f"its least lasting word is used {{1}} than usual {when}"),
        Signal("course", f"echo_{span}", EITHER, f"{echoed} {when}"),
        *(
            Signal("course", f"echo_{span}_{kind}", _OF_SOURCES[kind], f"{echoed} {when} by {posts}")
            for kind, posts in ECHOING.items()
        ),
    ]


SIGNALS = (
    *_signals("near", "source", "of its posts"),
    *_signals("near", "reply", "replies"),
    *_signals("wide", "source", "related posts", directed_only=True),
    *_signals("wide", "reply", "replies to related posts", directed_only=True),
    *_signals("later", "source", "later posts", directed_only=True),
    *_signals("later", "reply", "replies to later posts", directed_only=True),
    Signal("near", "tellings", FOR, "{0} posts than usual tell it in their own words"),
    Signal("near", "verified_tellings", FOR, "{0} verified accounts than usual tell it"),
    Signal("wide", "tellings", EITHER, "{0} posts than usual are on its subject"),
    Signal("later", "tellings", EITHER, "{0} later posts than usual are on its subject"),
    Signal("hour", "tellings", EITHER, "{0} posts than usual appeared in the same hour"),
    Signal("course", "uptake", EITHER, "{0} later posts than usual take it up"),
    Signal("course", "lasting", EITHER, "{0} posts than usual dwell on it an hour later"),
    Signal("course", "superseded", EITHER, "{0} later posts than usual give other numbers"),
    Signal("course", "lateness", EITHER, "{0} of the event's posts than usual came before it"),
    Signal("course", "centrality", EITHER, "{0} of the event's posts than usual resemble it"),
    Signal("course", "pace", EITHER, "{1} of the event than usual fell in its hour"),
    Signal("course", "plainness", EITHER, "its words are {1} common in the event than usual"),
    *(signal for span in _WHEN for signal in _over_time(span)),
)
