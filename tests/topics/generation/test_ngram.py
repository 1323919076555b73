from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.topics.generation.loading import count_ngrams
from nlpdemo.topics.generation.ngram import SMOOTHINGS, Counts, Ngram
from nlpdemo.topics.generation.surprise import score_text

SAM = ["I am Sam", "Sam I am", "I do not like ham"]  # 7 words, <unk> and the boundary
texts = st.lists(st.text("甲乙丙丁", min_size=1, max_size=8), min_size=1, max_size=8)


def chance(model, prompt, word):
    return model.levels(model.encode(prompt).tokens)[0].probabilities[model.vocabulary.ids[word]]


def test_a_bigram_worked_by_hand():
    plain, add_one, kneser_ney = (
        count_ngrams(SAM, 2, x) for x in ("none", "add_one", "kneser_ney")
    )
    assert [chance(plain, "", "i"), chance(plain, "I", "am"), chance(plain, "I", "ham")] == [
        2 / 3,
        2 / 3,
        0,
    ]
    assert chance(add_one, "I", "am") == pytest.approx((2 + 1) / (3 + 9))
    # There are 12 distinct bigrams, which end in 8 distinct tokens. One of them ends in "am".
    alone = (1 - 0.75) / 12 + (0.75 * 8 / 12) / 9
    assert chance(kneser_ney, "I", "am") == pytest.approx((2 - 0.75) / 3 + 0.75 * 2 / 3 * alone)


def test_kneser_ney_doubts_a_word_that_follows_only_one_other():
    model = count_ngrams(
        ["San Francisco"] * 9 + ["my glasses", "her glasses", "no glasses"], 2, "kneser_ney"
    )
    assert chance(model, "reading", "glasses") > chance(model, "reading", "francisco")


def test_the_three_discounts_of_chen_and_goodman():
    counts = np.repeat([1, 2, 3, 4], [100, 50, 30, 20])  # y = 100 / (100 + 2 × 50) = 0.5
    assert Counts(np.zeros((2, 200)), counts).discounts() == pytest.approx([0, 0.5, 1.1, 5 / 3])


@given(
    texts=texts,
    prompt=st.text("甲乙戊", max_size=5),
    n=st.integers(1, 5),
    smoothing=st.sampled_from(SMOOTHINGS[:2]),
)
def test_smoothed_probabilities_are_positive_and_sum_to_one(texts, prompt, n, smoothing):
    model = count_ngrams(texts, n, smoothing)
    for level in model.levels(model.encode(prompt).tokens):
        assert level.probabilities.sum() == pytest.approx(1) and level.probabilities.min() > 0


@given(texts=texts)
def test_unsmoothed_trigrams_equal_plain_counting(texts):
    padded = [f"^^{text}$" for text in texts]
    triples = Counter(x[i : i + 3] for x in padded for i in range(len(x) - 2))
    expected = [
        triples[gram] / sum(n for other, n in triples.items() if other[:2] == gram[:2])
        for gram in (padded[0][i : i + 3] for i in range(len(texts[0])))
    ]
    scored = score_text(count_ngrams(texts, 3, "none"), texts[0])
    assert [token.probability for token in scored.tokens] == pytest.approx(expected)


@given(texts=texts, n=st.integers(1, 3), smoothing=st.sampled_from(SMOOTHINGS))
def test_a_shorter_model_from_a_trigrams_counts_equals_one_counted_anew(texts, n, smoothing):
    derived = count_ngrams(texts, 3, "kneser_ney").variant(n, smoothing)
    assert score_text(derived, texts[0]) == score_text(count_ngrams(texts, n, smoothing), texts[0])


def test_saved_counts_come_back_whole(tmp_path):
    model = count_ngrams(SAM, 3, "kneser_ney")
    model.save(tmp_path)
    loaded = Ngram.load(tmp_path, {"unit": "word", "smoothing": "kneser_ney"})
    assert score_text(loaded, "Sam I like") == score_text(model, "Sam I like")


@given(texts, st.integers(1, 5))
def test_saved_counts_come_back_as_they_were(tmp_path_factory, lines, n):
    model, folder = count_ngrams(lines, n, "none"), tmp_path_factory.mktemp("ngram")
    model.save(folder)
    (table,) = Ngram.load(folder, {"unit": "char", "smoothing": "none"}).tables
    assert table.grams.tolist() == model.tables[0].grams.tolist()
    assert table.counts.tolist() == model.tables[0].counts.tolist()
