import numpy as np
import pytest

from hearsay.encoders.pretrained import ENTAILMENT, MULTILINGUAL, RERANKER
from hearsay.encoders.transformer import Transformer
from hearsay.params import load
from tests.encoders.plain_bert import PlainBert

PAIRS = [
    ("The dam has burst", "The dam is intact"),
    ("The dam has burst", "The dam has failed"),
    ("The dam has burst", "The shop is closed"),
    ("Police say that nobody was hurt when the bridge on Mill Lane fell", "Nobody was injured"),
]
TEXTS = ["Il ponte è crollato", "Se cayó el puente", "Мост рухнул, движение по набережной перекрыто", "橋が崩落した"]


@pytest.mark.parametrize("model", [RERANKER, ENTAILMENT], ids=lambda model: model.subfolder)
def test_logits_are_those_of_the_full_precision_model_in_any_batch(model):
    classifier, plain = Transformer(model, load().encoder), PlainBert(model)
    logits = classifier.logits(PAIRS)
    assert logits == pytest.approx(np.array([plain.logits(pair) for pair in PAIRS]), abs=0.5)
    assert np.array_equal(logits, np.concatenate([classifier.logits([pair]) for pair in PAIRS]))
    assert np.isfinite(classifier.logits([("", ""), ("word " * 100_000, "word " * 100_000)])).all()
    if model is ENTAILMENT:
        assert logits[:2].argmax(axis=1).tolist() == [0, 1]


def test_multilingual_vectors_are_those_of_the_full_precision_model_in_any_batch():
    encoder, plain = Transformer(MULTILINGUAL, load().encoder), PlainBert(MULTILINGUAL)
    vectors = encoder.vectors(TEXTS * 2)[:4]
    assert (vectors * [plain.vector(text) for text in TEXTS]).sum(axis=1).min() > 0.99
    assert np.array_equal(vectors, np.concatenate([encoder.vectors([text]) for text in TEXTS]))
