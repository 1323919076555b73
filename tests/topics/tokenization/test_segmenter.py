from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from finetune.methods.lexicons import Lexicons
from nlpdemo import api, limits
from nlpdemo.data.examples import Sentence
from nlpdemo.errors import InputError
from nlpdemo.sequence import bmes
from nlpdemo.sequence.lexicon import Lexicon
from nlpdemo.sequence.viterbi import viterbi
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span, aligned
from nlpdemo.topics.tokenization.segmenter import segment
from tests.strategies import awkward_text


def words(text):
    return " ".join(token.text for token in api.tokenize(text, "neural").tokens)


@pytest.mark.parametrize(
    "spaced",
    [
        "研究 生命 的 起源",
        "结婚 的 和 尚未 结婚 的",
        "王 小明 在 ２００８年 花 了 3.5 元",
        "他 喜歡 電腦 👍🏽",
    ],
)
def test_words_follow_the_peking_university_standard(spaced):
    assert words(spaced.replace(" ", "")) == spaced


def test_each_character_has_a_tag_and_its_probabilities():
    units = [unit for word in segment("我喜欢计算机") for unit in word.units]
    assert "".join(unit.tag for unit in units) == "SBEBME"
    assert [sum(unit.probabilities.values()) for unit in units] == pytest.approx([1] * 6, abs=1e-4)


def test_a_model_has_a_lower_limit_than_a_rule():
    with pytest.raises(InputError, match="10,000"):
        api.tokenize("好" * (limits.MODEL_CHARACTERS + 1), "neural")


@given(awkward_text, st.integers(0, 10**6))
def test_whatever_the_scores_the_words_tile_the_sentence_and_hold_no_space(text, seed):
    for units in bmes.unit_sentences(text := normalise(text).text):
        scores = np.random.default_rng(seed).normal(size=(len(units), 4))
        tags = [bmes.TAGS[i] for i in viterbi(bmes.lattice(units, scores)).path]
        inside = bmes.words_of(tags)
        assert [i for word in inside for i in word] == list(range(len(units)))
        assert all(units[a].end == units[b].start for word in inside for a, b in pairwise(word))
        assert bmes.tags_of(units, [units[word.start] for word in inside]) == tags


def test_a_lexicons_clues_worked_by_hand():
    lexicon = Lexicon(Counter({"研究": 3, "0年": 1}), Counter({"研究": 4, "0年": 1}))
    clues = lexicon.clues(bmes.units("研究1998年")).reshape(4, 2, 5, 2)
    assert clues[0, 0, 1] == pytest.approx([3 / 4.5, np.log(4) / 5])
    assert clues[1, 1, 1] == pytest.approx(clues[0, 0, 1])
    assert np.argwhere(clues[..., 0]).tolist() == [[0, 0, 1], [1, 1, 1], [2, 0, 1], [3, 1, 1]]


def test_a_training_sentence_is_never_read_with_its_own_words():
    rows = [Sentence(tuple(x.split()), ()) for x in ("我 研究 生命", "我 是 研究生")]
    lexicons = Lexicons(rows * 2)
    assert lexicons.without(rows[0]).as_word == Counter(["我", "是", "研究生"])
    assert (lexicons.whole.as_word["研究"], lexicons.whole.as_string["研究"]) == (1, 2)


def test_cuttings_are_aligned_where_they_all_cut():
    ours, theirs = ([Span("", *x) for x in pairwise(cuts)] for cuts in ([0, 2, 4, 5], [0, 3, 4, 5]))
    assert aligned(ours, theirs) == [[ours[:2], theirs[:2]], [ours[2:], theirs[2:]]]
