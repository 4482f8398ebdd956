"""How a post is worded, whatever it is about. Topic does not carry over to a new event, and these do."""

from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.posts.text import LINK, copy_key, plain

_REFUTING = """been_denied bogus debunked fabricated fake false hoax inaccurate incorrect made_up misinformation
    never_happened no_evidence nonsense not_correct not_happen not_real not_true photoshop photoshopped stop_spreading
    t_happen t_real t_true untrue"""
# Words, and pairs of words joined by "_". The "t" is what is left of "n't".
LEXICON = {
    "hedge": """alleged allegedly apparently appear appeared appears believed claim claimed claiming claims could
        likely may maybe might perhaps possible possibly probably purported reportedly rumor rumored rumors rumour
        rumoured rumours seem seems speculation suggest suggests supposedly suspected unclear unconfirmed unverified""",
    "report": "according_to per report reported reporting reports source_says sources via",
    "saying": "said say saying says tell tells told",
    "confirming": "announce announced announces confirm confirmed confirming confirms officially statement verified",
    "authority": """agency authorities chief commissioner government mayor minister ministry official officials police
        president prosecutor spokesman spokesperson spokeswoman""",
    "urgency": "alert breaking developing just_in latest live update updated urgent",
    "refuting": _REFUTING,
    "correcting": f"""{_REFUTING} bs bullshit clarification correction denied denies deny disinformation liar liars lie
        lied lies lying misleading propaganda retract retracted wrong""",
    "negating": "cannot didnt doesnt dont isnt neither never no nobody none nope nor not nothing t wasnt",
    "contrast": "actually although but despite however instead though yet",
    "sourcing": """any_confirmation citation confirmation credible evidence is_that is_this it_true link proof prove
        really reliable source sure that_true this_true verify you_know""",
    "asking": "how what when where which who why",
    "agreeing": "agree agreed correct exactly indeed yeah yep yes",
    "sympathy": """awful condolences god heart hearts heartbreaking hope horrible love omg peace pray prayer prayers
        praying rip sad safe solidarity terrible thank thanks thoughts tragedy tragic tribute""",
    "appeal": """charity donate donated donating donation donations fund fundraiser fundraising please_help pls_help
        relief to_help volunteer volunteers""",
    "insult": "ass damn disgusting dumb fuck fucking hell idiot idiots moron shame shit smh stupid wtf",
    "joking": "haha hahaha joke lmao lol",
    "first_person": "i im me my our us we",
    "second_person": "u you your",
    "harm": "casualties dead death deaths died dies injured killed missing toll victims wounded",
}
_MARKS = {"question": r"\?", "exclamation": "!", "number": "[0-9]", "quotation": '["“”]', "shouting": "[A-Z]{5}"}
CUES = (*LEXICON, *_MARKS, "link", "length")
# Cues are read from the opening of a long post, which would otherwise hold them all.
OPENING_WORDS = 40
_OPENING_CHARACTERS = 280

_CUES_OF: dict[str, list[int]] = {}
for _place, _entries in enumerate(LEXICON.values()):
    for _entry in _entries.split():
        _CUES_OF.setdefault(_entry, []).append(_place)


def read_cues(threaded: pl.DataFrame) -> tuple[NDArray[np.float32], list[str]]:
    """Each post's cues, from 0 to 1, and the key that it shares with its copies."""
    text = pl.col("text").fill_null("")
    opening = pl.col("opening").str.head(_OPENING_CHARACTERS)
    marks = threaded.select(opening=plain(text), link=text.str.contains(LINK), key=copy_key(text))
    keys = marks["key"].to_list()
    cues = np.zeros((len(keys), len(CUES)), np.float32)
    found = marks.select(*(opening.str.contains(mark).alias(name) for name, mark in _MARKS.items()), "link")
    cues[:, len(LEXICON) : -1] = found.to_numpy()
    for row, key in enumerate(keys):
        words = key.split(" ", OPENING_WORDS)[:OPENING_WORDS]
        for entry in _CUES_OF.keys() & {*words, *map("_".join, pairwise(words))}:
            for place in _CUES_OF[entry]:
                cues[row, place] = 1
        cues[row, -1] = min(len(words) / 20, 1)
    return cues, keys
