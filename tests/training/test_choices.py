"""What a fit chooses for itself follows its training labels."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from hearsay import params as settings
from hearsay.posts.table import conform
from hearsay.posts.threads import build_threads
from hearsay.scoring.judge import mark
from hearsay.scoring.reading import read
from hearsay.stories.grouping import with_stories
from hearsay.training.verifier.grouping import choose_grouping
from hearsay.training.verifier.labels import read_labels
from hearsay.training.verifier.ranking import choose_ranking

GIVEN = settings.load().verifier.grouping


def event(subjects, story):
    """Each subject is told six times: thrice with one number, and thrice with another."""
    rows = [
        {
            "id": f"{subject:03}-{telling}",
            "time": datetime(2026, 3, 2, tzinfo=UTC) + timedelta(minutes=6 * subject + telling),
            "text": f"a{subject} b{subject} c{subject} {2 * subject + telling // 3} x{subject}{telling}",
            "lang": "en",
            "story": story(subject, telling),
            "veracity": ("true", "false")[subject % 2],
        }
        for subject in range(subjects)
        for telling in range(6)
    ]
    marked = mark(build_threads(conform(pl.DataFrame(rows))))
    return marked, np.zeros((len(marked), 384), np.float32)


@pytest.mark.parametrize("story", [lambda subject, _: f"{subject}", lambda subject, told: f"{subject} {told // 3}"])
def test_stories_are_grouped_as_finely_as_they_were_labelled(story):
    marked, vectors = event(60, story)
    grouped = with_stories(marked, vectors, choose_grouping(marked, vectors, GIVEN))
    assert grouped["story"].n_unique() == grouped.n_unique(["labelled_story", "story"]) == marked["story"].n_unique()


def test_a_few_labelled_stories_choose_nothing():
    assert choose_grouping(*event(10, lambda subject, _: f"{subject}"), GIVEN) is GIVEN


@pytest.mark.parametrize(("subjects", "worth_knows", "weight"), [(60, True, 1), (60, False, 0), (10, True, 0.5)])
def test_priority_leans_on_the_output_that_found_the_false_stories(subjects, worth_knows, weight):
    marked, vectors = event(subjects, lambda subject, _: f"{subject}")
    grouped = marked.with_columns(labelled_story="story")
    reading = read(grouped, vectors, GIVEN)
    labels = read_labels(grouped, reading)
    knowing, misleading = np.where(labels.veracity > 0, 0.6, 0.4), np.where(labels.veracity > 0, 0.1, 0.9)
    worth, rumour = (knowing, misleading) if worth_knows else (misleading, knowing)
    chances = np.column_stack([rumour, np.full((len(rumour), 3), 1 / 3)])
    chosen = choose_ranking(worth, chances, np.ones(len(worth)), reading.tellings, labels)
    assert chosen.worth == weight
