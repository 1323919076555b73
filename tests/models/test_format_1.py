"""Model folders that 0.1.0 made, and the answers that it gave with them."""

from pathlib import Path

import pytest

from nlpdemo import api
from nlpdemo.models.folder import read_scores

STORED = Path(__file__).parent / "format-1"


def test_word_vectors():
    assert api.similarity("cat", "dog", model=STORED / "vectors") == pytest.approx(-0.152811)


def test_a_tagger_of_entities():
    found = api.entities("Alice went to Paris.", model=STORED / "hmm").entities
    assert [(entity.text, entity.label) for entity in found] == [("Alice", "PER"), ("Paris", "LOC")]
    assert [entity.confidence for entity in found] == pytest.approx([0.9992344, 0.9981894])


def test_a_tagger_of_parts_of_speech():
    words = api.parts_of_speech("The cat sat on a mat.", model=STORED / "pos").tokens
    assert [word.tag for word in words] == "DET NOUN VERB ADP DET ADJ PUNCT".split()


def test_a_language_model():
    scored = api.surprise("the cat eats fish", model=STORED / "ngram")
    assert scored.perplexity == pytest.approx(20.581427)


def test_an_lstm_whose_weights_are_not_rounded():
    scored = api.surprise("the cat eats fish", model=STORED / "lstm")
    assert scored.perplexity == pytest.approx(64.9384, rel=1e-4)


def test_scores():
    metrics = [read_scores(STORED / name)[0].metric for name in ("hmm", "pos", "ngram")]
    assert metrics == ["span F1", "accuracy", "perplexity"]
