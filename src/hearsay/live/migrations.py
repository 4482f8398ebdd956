"""States of format 1 as they are now."""

import copy
import time
from typing import Any

from hearsay.durations import UNITS, seconds
from hearsay.live.state import BEFORE_TIME, FORMAT, OPEN_COLUMNS, Saved, State, restore
from hearsay.timeline.detectors.samples import term_numbers

_HISTORY_COLUMNS = [*OPEN_COLUMNS[:8], "context", "author", "author_verified", "author_followers", "lang", "url"]


def restore_state(stored: Any) -> State:
    return restore(stored, State, "The state", _state)


def restore_saved(stored: Any, what: str) -> Saved:
    return restore(stored, Saved, what, _saved)


def _state(old: dict[str, Any]) -> dict[str, Any]:
    feeds, length = copy.deepcopy(old["feeds"]), seconds(old["window"])
    for feed in feeds:
        _bring_back(feed, length)
        detector = (feed["track"] or {}).get("detector", {})
        detector.pop("fresh_shown", None)
        if vocabulary := detector.get("vocabulary"):
            keys = term_numbers(vocabulary["weights"])
            vocabulary["weights"] = {str(keys[term]): weight for term, weight in vocabulary["weights"].items()}
    posts = [[*post, None, None] for post in old["open"]]
    return old | {"format": FORMAT, "feeds": feeds, "open": posts, "shown": [], "revisions": {}}


def _bring_back(feed: dict[str, Any], length: int) -> None:
    """Posts with a wrong date could take a stream into the future, where every other post was late."""
    if feed["head"] is not None and feed["head"] > (tomorrow := time.time() + UNITS["d"]):
        if feed["track"] and feed["track"]["last"] * length > tomorrow:
            feed["track"] = None
        feed.update(head=None, ahead=[], first_open=feed["track"]["last"] + 1 if feed["track"] else BEFORE_TIME)


def _saved(old: dict[str, Any]) -> dict[str, Any]:
    cursor = {"places": [old["place"]] if old["place"]["offset"] else []}
    history = old["history"] | {"columns": _HISTORY_COLUMNS}
    return {"format": FORMAT, "stream": old["stream"], "cursor": cursor, "history": history}
