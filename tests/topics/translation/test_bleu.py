import math

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.translation.bleu import judged

ENGLISH = ["the ", "cat ", "The ", "sat", ". ", "3.5", "&amp;", "-\n", "don't ", " "]
CHINESE = [*"猫在桌子上。，", " ", "Tom", "3.5", "“"]


def corpora(pieces):
    sentence = st.lists(st.sampled_from(pieces), max_size=12).map("".join)
    return st.lists(st.tuples(sentence, sentence, sentence), min_size=1, max_size=3)


@pytest.mark.parametrize(("language", "pieces"), [("en", ENGLISH), ("zh", CHINESE)])
@given(data=st.data(), references=st.integers(1, 2))
def test_bleu_is_sacrebleus(language, pieces, data, references):
    hypotheses, *lists = map(list, zip(*data.draw(corpora(pieces)), strict=True))
    lists = lists[:references]
    lists[0][0] += pieces[0]
    ours = api.bleu(hypotheses, lists if references > 1 else lists[0], language)
    theirs = sacrebleu.corpus_bleu(hypotheses, lists, tokenize="zh" if language == "zh" else "13a")
    assert ours.score == pytest.approx(theirs.score, abs=1e-9)
    assert (ours.matches, ours.totals) == (theirs.counts, theirs.totals)
    assert (ours.hypothesis_length, ours.reference_length) == (theirs.sys_len, theirs.ref_len)
    assert ours.brevity_penalty == pytest.approx(theirs.bp)


def test_a_sum_worked_by_hand():
    made = api.bleu("the cat sat on the mat", "the cat sat on the red mat")
    assert (made.matches, made.totals) == ([6, 4, 3, 2], [6, 5, 4, 3])
    assert made.score == pytest.approx(100 * math.exp(1 - 7 / 6) * (4 / 5 * 3 / 4 * 2 / 3) ** 0.25)


def test_a_word_counts_only_as_often_as_one_reference_has_it():
    references = [["the", "cat", "the"], ["the", "dog"]]
    verdicts = [verdict for _, verdict in judged(["the", "the", "the", "a"], references, 1)]
    assert verdicts == ["match", "match", "clipped", "miss"]


def test_chinese_is_found_and_counted_by_the_character():
    assert api.bleu(["我喜欢喝茶。"], ["我喜欢喝咖啡。"]).matches == [5, 3, 2, 1]
    assert api.bleu(["I live in 北京 now."], ["I live in 北京 now."]).tokenizer == "13a"


@pytest.mark.parametrize(
    ("hypotheses", "references", "cause"),
    [
        (["a", "b"], ["a"], "as many references"),
        (["a", "b"], [["a"], ["b"]], "as many references"),
        ([], [], "one or more"),
        (["a"], [" "], "Type a reference"),
        (["a"], [1], "references"),
        (None, ["a"], "hypotheses"),
    ],
)
def test_bad_input_names_its_cause(hypotheses, references, cause):
    with pytest.raises(InputError, match=cause):
        api.bleu(hypotheses, references)
