"""The tagger's two logistic regressions.

python -m hearsay.training.places.tagger ARCHIVE fits them on all of IDRISI.
"""

import sys
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hearsay.places.finding import TAGGER, Finder, Tagger, ending, spelt
from hearsay.places.gazetteer import Gazetteer
from hearsay.places.locating import FEATURES, Surroundings
from hearsay.places.spans import unmarked
from hearsay.training.places import idrisi
from hearsay.training.places.idrisi import Labelled

LEAST_EVENTS = 3  # in which a feature must occur, so that no weight is about one crisis
INVERSE_PENALTY = 0.5
LEAST_WEIGHT = 0.02
UNREAD_SHARE = 0.015  # of the marked names, which are given up so that most other spans need not be read
_OF_NAME = "name "

Example = tuple[dict[str, float], bool, str]  # features, whether it was marked, and its key


class Trainer:
    """It reads each event once, however many folds are fitted."""

    def __init__(self, events: Mapping[str, Sequence[Labelled]]) -> None:
        self._events, self._gazetteer = events, Gazetteer()
        finder = Finder(self._gazetteer, Tagger({}, {}))
        examples = [
            (event, *each) for event, posts in events.items() for post in posts for each in _spans(finder, post)
        ]
        self._vectorizer = DictVectorizer()
        self._spans = self._vectorizer.fit_transform([features for _, features, *_ in examples])
        self._rarity = _rarity([(event, key) for event, *_, key in examples])
        self._event_of, self._marked = (np.array([example[part] for example in examples]) for part in (0, 2))

    def fit(self, events: Collection[str]) -> Tagger:
        """Nothing of the other events is used."""
        occurs = sum(self._spans[self._event_of == event].getnnz(axis=0) > 0 for event in events)
        rows, columns = np.isin(self._event_of, list(events)), np.flatnonzero(occurs >= LEAST_EVENTS)
        names = self._vectorizer.get_feature_names_out()[columns]
        in_post = _weights(self._spans[rows][:, columns], self._marked[rows], self._rarity[rows], names)
        of_name = np.array([in_post.get(name, 0) * name.startswith(_OF_NAME) for name in names])
        name_odds = (self._spans[rows][:, columns] @ of_name)[self._marked[rows]]
        least = round(float(np.quantile(name_odds, UNREAD_SHARE)), 2)
        in_post = {name.removeprefix(_OF_NAME): weight for name, weight in in_post.items()}
        finder, vectorizer = Finder(self._gazetteer, Tagger(in_post, {}, least)), DictVectorizer(sparse=False)
        found = (each for event in events for each in _mentions(finder, self._events[event]))
        features, marked, keys = zip(*found, strict=True)
        table = vectorizer.fit_transform(features)
        return Tagger(in_post, _weights(table, marked, _rarity(keys), vectorizer.feature_names_), least)


def _spans(finder: Finder, labelled: Labelled) -> Iterator[Example]:
    post, names = finder.spans.read(unmarked(labelled.text)), _names(labelled)
    spans = finder.spans.candidates(post)
    known = [span for span in spans if span.is_known]
    for span in spans:
        around = map(spelt, finder.features_around(post, span, known))
        own = [*finder.name(post, span).features(), ending(span)]
        yield (
            dict.fromkeys([*(_OF_NAME + name for name in own), *around], 1.0),
            post.text(span).casefold() in names,
            span.key,
        )


def _mentions(finder: Finder, posts: Sequence[Labelled]) -> Iterator[Example]:
    found, surroundings = [finder.mentions(unmarked(post.text)) for post in posts], Surroundings(finder)
    surroundings.add(mention for mentions in found for mention in mentions)
    for post, mentions in zip(posts, found, strict=True):
        for mention in mentions:
            if not (mention.is_street or mention.is_in_hashtag):
                features = dict(zip(FEATURES, surroundings.features(mention), strict=True))
                yield features, mention.text.casefold() in _names(post), mention.key


def _names(post: Labelled) -> set[str]:
    return {marked.text.casefold() for marked in post.location_mentions}


def _rarity(names: Sequence[Hashable]) -> np.ndarray:
    """A few names are most of the examples, and would have the model learn only what those look like."""
    counts = Counter(names)
    return np.array([counts[name] ** -0.4 for name in names])


def _weights(features: object, marked: object, rarity: np.ndarray, names: Sequence[str]) -> dict[str, float]:
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, solver="liblinear", random_state=0)
    weights = zip(names, model.fit(features, marked, rarity).coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= LEAST_WEIGHT}


if __name__ == "__main__":
    labelled = idrisi.read(Path(sys.argv[1]), idrisi.NAMES)
    TAGGER.write_bytes(msgspec.json.format(msgspec.json.encode(Trainer(labelled).fit(labelled)), indent=1) + b"\n")
