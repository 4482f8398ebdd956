"""Every signal that the veracity head may use, and how to say it. Each fit decides how much they count."""

from typing import NamedTuple

FOR, EITHER, AGAINST = -1, 0, 1

# What a post does, for each of its cues, accounts and stances.
_DOES = {
    "hedge": "hedge",
    "report": "cite reports",
    "saying": "say who said it",
    "confirming": "ask for or mention confirmation",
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
# The kinds of post whose echo of a claim is a signal.
ECHOING = {
    "verified": "Verified accounts",
    "negating": "Posts that say 'no' or 'not'",
    "confirming": "Posts that mention confirmation",
    "hedge": "Posts that hedge",
}
# For each span of time: how a claim's words are used in it, and how it is echoed.
_IN_SPAN = {
    "before": ("Its words {were already in use|are new to the event}", "{had already|had hardly} told it"),
    "soon": ("Its words {stay in|soon drop out of} use", "{soon|hardly} repeat it"),
    "late": ("Its words are {still|no longer} in use hours later", "{still|no longer} tell it hours later"),
}


class Signal(NamedTuple):
    pool: str
    column: str
    direction: int  # what more of it says of the claim
    words: str  # with {one|another} wording for more of it than usual, and for less

    @property
    def firm(self) -> bool:
        """Doubt can never make a claim more likely true."""
        return bool(self.direction) and (self.column.startswith("reply") or self.column.endswith(tuple(_DOUBT)))


def _signals(pool: str, kind: str, subject: str, *, directed_only: bool = False) -> list[Signal]:
    does, directions = (_DOES, _OF_SOURCES) if kind == "source" else (_DOES | _STANCES, _OF_REPLIES)
    return [
        Signal(pool, f"{kind}_{name}", directions.get(name, EITHER), f"{{More|Fewer}} {subject} than usual {words}")
        for name, words in does.items()
        if name in directions or not directed_only
    ]


def _over_time(span: str) -> list[Signal]:
    used, echoed = _IN_SPAN[span]
    return [
        Signal("course", f"words_{span}", EITHER, used),
        Signal("course", f"rarest_word_{span}", EITHER, used),
        Signal("course", f"echo_{span}", EITHER, f"Others {echoed}"),
        *(
            Signal("course", f"echo_{span}_{kind}", _OF_SOURCES[kind], f"{who} {echoed}")
            for kind, who in ECHOING.items()
        ),
    ]


SIGNALS = (
    *_signals("near", "source", "of its posts"),
    *_signals("near", "reply", "replies"),
    *_signals("wide", "source", "related posts", directed_only=True),
    *_signals("wide", "reply", "replies to related posts", directed_only=True),
    *_signals("later", "source", "later posts", directed_only=True),
    *_signals("later", "reply", "replies to later posts", directed_only=True),
    Signal("near", "tellings", FOR, "{Many|Few} posts tell it in their own words"),
    Signal("near", "verified_tellings", FOR, "{Many|Few} verified accounts tell it"),
    Signal("wide", "tellings", EITHER, "{Many|Few} posts are on its subject"),
    Signal("later", "tellings", EITHER, "{Many|Few} later posts are on its subject"),
    Signal("hour", "tellings", EITHER, "It appeared in a {busy|quiet} hour"),
    Signal("course", "pace", EITHER, "It appeared in a {busy|quiet} hour"),
    Signal("course", "uptake", EITHER, "Later talk moves {towards|away from} it"),
    Signal("course", "lasting", EITHER, "{Many|Few} posts dwell on it an hour later"),
    Signal("course", "superseded", EITHER, "{More|Fewer} later posts than usual give other numbers"),
    Signal("course", "lateness", EITHER, "It came {late|early} in the event"),
    Signal("course", "centrality", EITHER, "It is {close to|aside from} the event's main subject"),
    Signal("course", "plainness", EITHER, "Its words are {common|rare} in the event"),
    *(signal for span in _IN_SPAN for signal in _over_time(span)),
)
DIRECTED = {signal.column for signal in SIGNALS if signal.direction}
