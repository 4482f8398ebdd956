"""Whether labelling the start of an event pays on its later stories: python -m benchmarks.adapting

Run it in a folder where `hearsay fetch` has been run. Each of PHEME's five large events stands for a shift. Its
champion is the model of the fold that holds it out, which is kept in runs/cache/. Its labels are a desk's kind.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import polars as pl

from hearsay import params as settings
from hearsay.encoders.cache import CachedEncoder
from hearsay.evaluation import splits
from hearsay.evaluation.comparison import compare, predictions
from hearsay.folder import Folder
from hearsay.params import Params
from hearsay.posts.table import unlabelled
from hearsay.posts.threads import build_threads
from hearsay.scoring.champion import load_predictor
from hearsay.scoring.judge import judge
from hearsay.scoring.scores import Scores
from hearsay.sources import read
from hearsay.stories.grouping import with_stories
from hearsay.training.datasets import Dataset, embed, fetched
from hearsay.training.folds import jobs
from hearsay.training.markdown import table
from hearsay.training.models import fitter
from hearsay.training.release.bundles import building
from hearsay.training.verifier.start import read_start

LABELLED = 1 / 3
ADAPTED = "Started from the champion"
MEASURES = ("detection_macro_f1", "veracity_macro_f1", "check_first", "wrongly_cleared")


def champion(folder: Folder, dataset: Dataset, fold: splits.Fold, params: Params) -> Path:
    if not (exported := folder.cache / "champions" / jobs.plan(dataset, fold, params).key).is_dir():
        trained = fitter("stories")(dataset.threaded.filter(fold.train), dataset.embeddings[fold.train], params, 0)
        with building(exported) as draft:
            trained.export(draft)
    return exported


def shift(event: Dataset, exported: Path, params: Params) -> dict[str, Scores]:
    """Each model's scores on the event's later stories."""
    [fold] = splits.later_folds(with_stories(event.threaded, event.embeddings, params.verifier.grouping), LABELLED)
    decided = event.threaded.filter(fold.train).with_columns(stance=None, story=None)
    earlier = decided.cast(event.threaded.schema), event.embeddings[fold.train], params, 0
    predictors = {
        ADAPTED: fitter("stories", read_start(exported))(*earlier).predictor,
        "The champion unchanged": load_predictor(exported),
        "Started from nothing": fitter("stories")(*earlier).predictor,
    }
    later = unlabelled(event.threaded.filter(fold.test)), event.embeddings[fold.test]
    return {name: judge(*later, predictor, params) for name, predictor in predictors.items()}


def rows(shifts: list[dict[str, Scores]], threaded: pl.DataFrame) -> Iterator[list[str]]:
    pooled = {
        name: predictions(Scores(*map(pl.concat, zip(*(each[name] for each in shifts), strict=True))), threaded)
        for name in shifts[0]
    }
    adapted = pooled.pop(ADAPTED)
    comparisons = [compare(other, adapted).measures for other in pooled.values()]
    for name in MEASURES:
        found = [measures[name] for measures in comparisons]
        others = (f"{each.first:.3f}; {each.difference:+.3f} ({each.low:+.3f} to {each.high:+.3f})" for each in found)
        by_event = ", ".join(f"{event} {gain:+.3f}" for event, gain in found[0].by_event.items())
        yield [f"`{name}` on {found[0].scored:,}", f"{found[0].second:.3f}", *others, by_event]


def part(dataset: Dataset, fold: splits.Fold) -> Dataset:
    return msgspec.structs.replace(
        dataset, threaded=dataset.threaded.filter(fold.test), embeddings=dataset.embeddings[fold.test]
    )


if __name__ == "__main__":
    home, chosen = Folder(Path()), settings.load(Path(), {"experiment.model": "stories"})
    posts = splits.taking_part(build_threads(read(fetched(home, "pheme", "streams")).posts), "pheme-9")
    data = embed(posts, CachedEncoder(home, chosen.encoder))
    large = [fold for fold in splits.folds(data.threaded, "pheme-9") if fold.name in splits.PHEME_5]
    scored = [shift(part(data, fold), champion(home, data, fold, chosen), chosen) for fold in large]
    print("After each other model's figure comes the gain over it, with its paired 95% interval.\n")
    print(table(("Measure", *scored[0], "Gain over the champion, by event"), rows(scored, data.threaded)))
