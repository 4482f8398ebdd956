"""The protocols: which posts a model trains on, and which it is scored on."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hearsay.errors import InputError

PHEME_5 = ("charliehebdo", "ferguson", "germanwings-crash", "ottawashooting", "sydneysiege")
PHEME_9 = (*PHEME_5, "ebola-essien", "gurlitt", "prince-toronto", "putinmissing")
NAMED_EVENTS = {"pheme-5": PHEME_5, "pheme-9": PHEME_9}
LATER = "later"
OWN_DATA = ("events", LATER)  # the protocols that take any labelled event
PROTOCOLS = (*OWN_DATA, *NAMED_EVENTS, "rumoureval")
NO_EVENT = "(no event)"

event_name = pl.col("event").fill_null(NO_EVENT)
has_label = pl.any_horizontal(pl.col("rumour", "veracity", "stance").is_not_null())
_has_post_label = pl.any_horizontal(pl.col("model_stance", "worth").is_not_null()) & (pl.col("depth") == 0)
_is_stream = ~has_label.any().over("event")
_can_train = ~_is_stream | _has_post_label


class Fold(NamedTuple):
    """`train` and `test` select whole threads of a threaded table."""

    name: str
    train: NDArray[np.bool_]
    test: NDArray[np.bool_]


def labelled_events(threaded: pl.DataFrame) -> list[str]:
    return threaded.filter(has_label).select(event_name.unique().sort()).to_series().to_list()


def check_protocol(protocol: str) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(f"There is no protocol {protocol!r}. Choose from: {', '.join(PROTOCOLS)}.")


def suitable_protocol(posts: pl.DataFrame, protocol: str) -> str:
    """The only labelled event cannot be left out, so its later stories are."""
    return LATER if protocol == "events" and len(labelled_events(posts)) == 1 else protocol


def taking_part(threaded: pl.DataFrame, protocol: str) -> pl.DataFrame:
    """An event with no labels is neither embedded for training nor part of its hash."""
    if protocol == LATER:
        return threaded.filter(_can_train)
    return threaded.filter(np.any([fold.train | fold.test for fold in folds(threaded, protocol)], axis=0))


def later_folds(grouped: pl.DataFrame, share: float = 0.5) -> list[Fold]:
    """For each event, train up to the time by which this share of its labelled stories have a labelled thread.

    The stories that begin from then on are held out. Later threads of earlier stories are on neither side, as they
    would only show that a label was remembered. Both the model's `story` and any `labelled_story` count.
    """
    posted = pl.col("time").first().over("event", "thread")
    labelled_story = pl.col("labelled_story").first().over("event", "thread")
    table = grouped.with_columns(posted=posted, either_story=pl.coalesce("label " + labelled_story, "story"))
    table = table.with_columns(
        begins=pl.min_horizontal(pl.col("posted").min().over("event", story) for story in ("story", "either_story"))
    )
    found = []
    for event in labelled_events(table):
        is_own = event_name == event
        times = table.filter(is_own, has_label).group_by("either_story").agg(pl.col("posted").min())["posted"].sort()
        cut = times[int(share * len(times))]
        earlier, later = is_own & (pl.col("posted") < cut), is_own & (pl.col("begins") >= cut)
        if _rows(table, earlier & has_label).any() and _rows(table, later & has_label).any():
            found.append(Fold(event, _rows(table, earlier | (~is_own & _can_train)), _rows(table, later)))
    if not found:
        raise InputError(
            "No labelled story begins after another, so none can be held out. "
            "Label more stories, some of them from later in the event."
        )
    return found


def folds(threaded: pl.DataFrame, protocol: str) -> list[Fold]:
    """An event that has only the labels of single posts is never held out, and every fold trains on those posts."""
    always = _rows(threaded, _has_post_label & _is_stream)
    return [fold._replace(train=fold.train | always) for fold in _folds(threaded, protocol)]


def _folds(threaded: pl.DataFrame, protocol: str) -> list[Fold]:
    check_protocol(protocol)
    if protocol == "rumoureval":
        return [by_split(threaded, ("train", "dev"), "test")]
    if protocol == LATER:
        raise InputError(f"Only `run` and `train` take the protocol {LATER}.")
    labelled = labelled_events(threaded)
    events = sorted(NAMED_EVENTS.get(protocol, labelled))
    if absent := [event for event in events if event not in labelled]:
        raise InputError(f"The protocol {protocol} needs the PHEME events {', '.join(absent)}. Run `hearsay fetch`.")
    if len(events) < 2:
        raise InputError(
            f"Leaving one event out needs labels in two events or more, and the posts have them in {len(events)}. "
            "Add an `event` column, or more labelled events."
        )
    in_events = _rows(threaded, event_name.is_in(events))
    held_out = {event: _rows(threaded, event_name == event) for event in events}
    return [Fold(event, in_events & ~test, test) for event, test in held_out.items()]


def of_streams(threaded: pl.DataFrame, kept: str, count: int = 3) -> list[Fold]:
    """The events that have only the labels of single posts, but for `kept`, held out a part at a time."""
    events = threaded.filter(_is_stream & (event_name != kept)).select(event_name.unique().sort()).to_series().to_list()
    labelled = _rows(threaded, _can_train)
    tests = (_rows(threaded, event_name.is_in(events[part::count])) for part in range(count))
    return [Fold(f"raw streams, part {part + 1}", labelled & ~test, test) for part, test in enumerate(tests)]


def by_split(threaded: pl.DataFrame, train: tuple[str, ...], test: str) -> Fold:
    """A data set's own division, which each thread's first post carries in `split`."""
    split = pl.col("split").first().over("event", "thread")
    fold = Fold(test, _rows(threaded, split.is_in(train)), _rows(threaded, split == test))
    if not (fold.train.any() and fold.test.any()):
        raise InputError(f"The posts have no `split` of {' or '.join(train)}, or none of {test}. Run `hearsay fetch`.")
    return fold


def _rows(threaded: pl.DataFrame, wanted: pl.Expr) -> NDArray[np.bool_]:
    return threaded.select(wanted.fill_null(False)).to_series().to_numpy()
