"""Finding and locating places in IDRISI's events, each with a tagger that did not train on it.

python -m benchmarks.places ARCHIVE
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hearsay.places.finding import Finder
from hearsay.places.gazetteer import Gazetteer, point_at
from hearsay.places.listing import EventPlaces
from hearsay.places.locating import SAME_AREA
from hearsay.places.names import key_of
from hearsay.places.spans import Spans, unmarked
from hearsay.training.places import idrisi
from hearsay.training.places.tagger import Trainer

FOLDS = 7  # of two events each
LARGE = ("Country", "State", "Continent")


def look_up(spans: Spans, gazetteer: Gazetteer, text: str) -> Iterator[str]:
    """The peer: each longest capitalised name of a place of 15,000 people or more that is no common word."""
    post, end = spans.read(unmarked(text)), 0
    for span in sorted(spans.candidates(post), key=lambda span: (span.start, -span.end)):
        first = post.words[span.start]
        is_name = first.is_capital and (span.end > span.start + 1 or first.lower < 2)
        if span.start >= end and is_name and any(entry.people >= 15_000 for entry in gazetteer.entries(span.key)):
            end = span.end
            yield post.text(span)


def is_near(lat: float, lon: float, box: idrisi.Box) -> bool:
    south, north, west, east = box.boundingbox
    nearest = point_at(min(max(lat, south), north), min(max(lon, west), east))
    return math.dist(point_at(lat, lon), nearest) <= SAME_AREA


def count_finding(finder: Finder, posts: list[idrisi.Labelled]) -> Counter[str]:
    count, places = Counter[str](), EventPlaces(finder)
    for post, heard in zip(posts, places.hear(post.text for post in posts), strict=True):
        marked = {each.text.casefold() for each in post.location_mentions}
        ours = [place["text"] for place in places.of_post(heard)]
        for who, found in (("ours", ours), ("peer", look_up(finder.spans, finder.gazetteer, post.text))):
            given = {name.casefold() for name in found}
            count.update({f"{who} right": len(given & marked), f"{who} given": len(given)})
        count["marked"] += len(marked)
    return count


def count_locating(finder: Finder, posts: list[idrisi.Labelled]) -> Counter[str]:
    """The peer puts each place that hearsay found at the largest of that name."""
    count, places = Counter[str](), EventPlaces(finder)
    for post, heard in zip(posts, places.hear(post.text for post in posts), strict=True):
        found = {place["text"].casefold(): place for place in places.of_post(heard)}
        for each in post.location_mentions:
            if (place := found.get(each.text.casefold())) and each.osm_json:
                largest = max(finder.gazetteer.entries(key_of(each.text)), key=lambda e: e.people, default=None)
                points = {"ours": (place["lat"], place["lon"]), "peer": largest[3:5] if largest else (None, None)}
                for group in ("all", *["towns"] * (each.type not in LARGE)):
                    count[f"{group} found"] += 1
                    for who, (lat, lon) in points.items():
                        if lat is not None and lon is not None:
                            count[f"{group} {who} {'near' if is_near(lat, lon, each.osm_json) else 'far'}"] += 1
    return count


def measure(archive: Path) -> dict[str, Counter[str]]:
    names, boxes = idrisi.read(archive, idrisi.NAMES), idrisi.read(archive, idrisi.BOXES)
    trainer, events, counts = Trainer(names), list(names), {}
    for fold in range(FOLDS):
        held_out = events[fold::FOLDS]
        finder = Finder(Gazetteer(), trainer.fit([event for event in events if event not in held_out]))
        for event in held_out:
            counts[event] = count_finding(finder, names[event]) + count_locating(finder, boxes[event])
    return dict(sorted(counts.items()))


def line(name: str, count: Counter[str]) -> str:
    cells = [f"{2 * count[f'{who} right'] / (count[f'{who} given'] + count['marked']):.3f}" for who in ("ours", "peer")]
    for group in ("all", "towns"):
        for outcome in ("near", "far"):
            cells += [
                f"{count[f'{group} {who} {outcome}'] / max(1, count[f'{group} found']):.3f}" for who in ("ours", "peer")
            ]
    return f"{name:28}" + "".join(f"{ours} ({peer})  " for ours, peer in zip(cells[::2], cells[1::2], strict=True))


if __name__ == "__main__":
    by_event = measure(Path(sys.argv[1]))
    print(f"{'hearsay (peer)':28}" + "".join(f"{name:15}" for name in ("F1", "located", "wrongly", "towns", "wrongly")))
    for event, counted in {**by_event, "all": sum(by_event.values(), Counter[str]())}.items():
        print(line(event, counted))
