"""MTL3 on PHEME, beside the authors' recipe. Run it in a folder where `hearsay fetch` has been run."""

import resource
import time
from pathlib import Path

import numpy as np

from benchmarks.padded_branches import seconds_a_branch
from benchmarks.tables import Row
from benchmarks.timing import best_of
from hearsay import params, sample
from hearsay.encoders.cache import CachedEncoder
from hearsay.evaluation.splits import folds
from hearsay.folder import Folder
from hearsay.papers.branches import CLASS_COUNTS
from hearsay.papers.kochkina.batches import BATCH_BRANCHES
from hearsay.papers.kochkina.branch_network import learner_for
from hearsay.papers.kochkina.design import design_of
from hearsay.papers.kochkina.networks import shuffled_epochs
from hearsay.posts.threads import branches, build_threads
from hearsay.sources import read
from hearsay.training.datasets import fetched
from hearsay.training.folds import run_fold

SIZES = {"lstm_layers": 1, "lstm_units": 200, "dense_layers": 2, "dense_units": 300}
PAPER_EPOCHS = 50


def measure(quick: bool) -> list[Row]:
    settings, folder = params.load(None, {"paper.sizes": SIZES}), Folder(Path())
    paper, random, heads = settings.paper, np.random.default_rng(0), tuple(CLASS_COUNTS)
    name, protocol = ("the sample", "events") if quick else ("PHEME-9", "pheme-9")
    posts = sample.posts() if quick else read(fetched(folder, "pheme")).posts
    threaded, vectors = CachedEncoder(folder, settings.encoder).encode(build_threads(posts))
    every_branch = list(branches(threaded))

    start = time.perf_counter()
    epochs = [
        len(run_fold(threaded, vectors, fold, "mtl3", settings, seed=0).history) for fold in folds(threaded, protocol)
    ]
    all_folds = time.perf_counter() - start
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

    learner = learner_for(design_of(paper, vectors.shape[1], heads))
    batches = list(next(shuffled_epochs(threaded, vectors, learner.design, paper, random)))
    epoch = best_of(lambda: learner.epoch(batches))
    drawn = random.integers(len(every_branch), size=BATCH_BRANCHES * (20 if quick else 200))
    some = [every_branch[number] for number in drawn]
    peer_epoch = seconds_a_branch(threaded, vectors, some, learner.design) * len(every_branch)

    rates = f"{len(every_branch) / epoch:,.0f} branches/s against {len(every_branch) / peer_epoch:,.0f}"
    peer_folds = peer_epoch * PAPER_EPOCHS * (len(epochs) - 1)  # a branch is trained on in every fold but one
    stopping = (
        f"{min(epochs)} to {max(epochs)} epochs a fold, {gigabytes:.1f} GB; the peer is extrapolated to 50 epochs"
    )
    return [
        Row(f"One epoch of MTL3 on {name}", epoch, peer_epoch, rates),
        Row(f"MTL3 on {name}, all folds", all_folds, peer_folds, stopping),
    ]
