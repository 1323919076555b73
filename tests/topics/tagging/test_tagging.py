from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.sequence.bio import best_path, chunks, may_follow, probable_path
from nlpdemo.sequence.units import tagging_units
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.tagging.entities import Entity, interleave
from tests.strategies import awkward_text

TAGS = ["B-LOC", "I-LOC", "O", "B-PER", "I-PER"]


@pytest.fixture(scope="module")
def tagger(with_head):
    return with_head("AutoModelForTokenClassification", TAGS)


def is_legal(tags):
    return all(may_follow(a, b) for a, b in pairwise(["O", *tags]))


def test_chunks():
    tags = ["I-PER", "B-PER", "I-PER", "I-LOC", "O", "I-LOC"]
    assert chunks(tags) == [("PER", 0, 1), ("PER", 1, 3), ("LOC", 3, 4), ("LOC", 5, 6)]


@given(st.integers(1, 4), st.integers(0, 1000))
def test_viterbi_equals_brute_force(length, seed):
    scores = np.random.default_rng(seed).normal(size=(length, len(TAGS)))
    legal = [p for p in product(range(5), repeat=length) if is_legal([TAGS[i] for i in p])]
    assert tuple(best_path(scores, TAGS, [True] * length)) == max(
        legal, key=lambda p: scores[range(length), p].sum()
    )


@given(st.integers(1, 4), st.integers(0, 1000))
def test_an_entity_stays_if_the_paths_that_have_it_hold_half_the_probability(length, seed):
    scores = np.random.default_rng(seed).normal(scale=2, size=(length, len(TAGS)))
    paths = [p for p in product(range(5), repeat=length) if is_legal([TAGS[i] for i in p])]
    weights = np.exp([scores[range(length), p].sum() for p in paths])

    def spans(path):
        return chunks([TAGS[i] for i in path])

    def chance(span):
        return weights[[span in spans(path) for path in paths]].sum() / weights.sum()

    best = spans(best_path(scores, TAGS, [True] * length))
    assert spans(probable_path(scores, TAGS, [True] * length)) == [
        span for span in best if chance(span) >= 0.5
    ]


@given(text=awkward_text)
def test_entities_are_whole_word_slices_of_the_text(tagger, text):
    result = api.entities(text, tagger, "en")
    clean = normalise(text)
    units = [clean.restore(unit) for unit in tagging_units(clean.text, "en")]
    assert is_legal([word.tag for word in result.words])
    for entity in result.entities:
        assert entity.text == text[entity.start : entity.end]
        assert entity.start in {u.start for u in units} and entity.end in {u.end for u in units}
        assert any(map(str.isalnum, entity.text))
    assert "".join(piece for piece, _ in interleave(text, result.entities)) == text


def test_initials_and_abbreviations_keep_their_full_stop():
    units = tagging_units("J. Smith's Acme Corp. left 北京. So did I.", "en")
    assert "/".join(unit.text for unit in units) == "J./Smith/'s/Acme/Corp./left/北京/./So/did/I/."


def test_a_mention_and_a_contraction_leave_the_name_alone():
    assert [unit.text for unit in tagging_units("@Alice Bob'll", "en")] == [
        "@",
        "Alice",
        "Bob",
        "'ll",
    ]


def test_every_word_of_a_long_text_is_scored(tagger):
    words = api.entities("it rained all day. " * 500, tagger).words
    assert len(words) == 2500
    assert all(word.probability != pytest.approx(1 / len(TAGS), abs=1e-7) for word in words)


def test_overlapping_spans_never_repeat_the_text():
    spans = [Entity("北京", 0, 2, "LOC", 1), Entity("北京大学", 0, 4, "ORG", 1)]
    assert [text for text, _ in interleave("北京大学很美", spans) if text] == ["北京大学", "很美"]
