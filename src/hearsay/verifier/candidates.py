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
    "confirming": "speak of confirmation",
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
# Directions that are assumed and not learnt, so that doubt can never make a claim more likely true.
_DOUBT = dict.fromkeys(("deny", "query", "hedge", "refuting", "correcting", "negating", "sourcing"), AGAINST)
_OF_SOURCES = _DOUBT | {"question": AGAINST, "confirming": FOR, "verified": FOR, "followers": FOR}
_OF_REPLIES = _DOUBT | {"support": FOR}


class Signal(NamedTuple):
    pool: str
    column: str
    direction: int  # what more of it says of the claim
    words: str  # with a place for "more" or "fewer"


def _signals(pool: str, kind: str, subject: str, *, directed_only: bool = False) -> list[Signal]:
    does, directions = (_DOES, _OF_SOURCES) if kind == "source" else (_DOES | _STANCES, _OF_REPLIES)
    return [
        Signal(pool, f"{kind}_{name}", directions.get(name, EITHER), f"{{}} {subject} than usual {words}")
        for name, words in does.items()
        if name in directions or not directed_only
    ]


SIGNALS = (
    *_signals("near", "source", "of its posts"),
    *_signals("near", "reply", "replies"),
    *_signals("wide", "source", "related posts", directed_only=True),
    *_signals("wide", "reply", "replies to related posts", directed_only=True),
    *_signals("later", "source", "later posts", directed_only=True),
    *_signals("later", "reply", "replies to later posts", directed_only=True),
    Signal("near", "tellings", FOR, "{} posts than usual tell it in their own words"),
    Signal("near", "verified_tellings", FOR, "{} verified accounts than usual tell it"),
    Signal("wide", "tellings", EITHER, "{} posts than usual are on its subject"),
    Signal("later", "tellings", EITHER, "{} later posts than usual are on its subject"),
    Signal("hour", "tellings", EITHER, "{} posts than usual appeared in the same hour"),
    Signal("course", "uptake", EITHER, "{} later posts than usual take it up"),
    Signal("course", "lasting", EITHER, "{} posts than usual dwell on it an hour later"),
    Signal("course", "superseded", EITHER, "{} later posts than usual give other numbers"),
    Signal("course", "lateness", EITHER, "{} of the event's posts than usual came before it"),
    Signal("course", "centrality", EITHER, "{} of the event's posts than usual resemble it"),
)
