import numpy as np
import pytest
from scipy import sparse

from hearsay.scoring.course import HOUR, WORD_USE, echoes, word_use


def uses(texts, minutes):
    vocabulary = sorted({word for text in texts for word in text.split()})
    wording = np.array([[word in text.split() for word in vocabulary] for text in texts], np.float32)
    figures = word_use(sparse.csr_array(wording), 1_700_000_000 + 60 * np.array(minutes))
    return [dict(zip(WORD_USE, row, strict=True)) for row in figures]


def test_a_toll_that_is_dropped_scores_below_one_that_lasts():
    texts = ["ten dead", "twelve dead"] * 5 + ["twelve dead"] * 30
    dropped, lasting, *_ = uses(texts, [*range(10), *range(200, 230)])
    assert dropped["words_late"] < 0 < lasting["words_late"]
    assert dropped["rarest_word_late"] < lasting["rarest_word_late"]
    assert dropped["words_soon"] == lasting["words_soon"] == 0  # nothing was posted then


def test_a_words_use_is_counted_within_each_span():
    first, *_ = uses(["a", "b", "a", "b", "b"], [0, 10, 60, 70, 600])
    now = (0 + 5 * 2 / 5) / (1 + 5)
    assert first["pace"] == pytest.approx(np.log(2 / 5))
    assert first["words_soon"] == pytest.approx(np.log((1 + 10 * now) / (2 + 10) / now))
    assert first["words_late"] == pytest.approx(np.log(10 / 11))


def test_an_echo_is_the_closest_telling_of_its_kind_in_its_span():
    graph = sparse.csr_array(np.array([[1, 0.9, 0.4], [0.9, 1, 0], [0.4, 0, 1]]))
    seconds = np.array([0, 3 * HOUR, 4 * HOUR])
    delay = seconds[graph.indices] - np.repeat(seconds, np.diff(graph.indptr))
    found = echoes(graph, delay, {"verified": np.array([1, 0, 1])})
    assert [found[f"echo_{name}"][0] for name in ("late", "late_verified", "soon", "before")] == [0.9, 0.4, 0, 0]
    assert found["echo_before_verified"].tolist() == [0, 0.9, 0.4]
