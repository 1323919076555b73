"""ROUGE against Google's library."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from nlpdemo import api
from nlpdemo.errors import InputError
from tests.strategies import awkward_text

MEASURES = ["rouge1", "rouge2", "rougeL"]
WORDS = "the The cat cats sat, opened opens has 3.5 1990s don't well-known café ﬁlm İs .".split()
english = st.lists(st.sampled_from(WORDS), min_size=1, max_size=15).map(" ".join)
chinese = st.text("我的猫在睡觉，。", max_size=20).map(lambda text: f"猫{text}")


def check_against(scorer, ours, summary, reference):
    for name, theirs in scorer.score(reference, summary).items():
        own = getattr(ours, name)
        assert (own.precision, own.recall, own.fmeasure) == pytest.approx(tuple(theirs), abs=1e-12)
        assert own.matches == len(own.in_summary) == len(own.in_reference)
    common = [ours.summary_tokens[i] for i in ours.rougeL.in_summary]
    assert common == [ours.reference_tokens[i] for i in ours.rougeL.in_reference]


@given(summary=english | awkward_text, reference=english, stem=st.booleans())
def test_english_is_scored_as_the_library_scores_it(summary, reference, stem):
    summary, reference = f"{summary}!", f"{reference} end"
    ours = api.rouge(summary, reference, "en", stem)
    check_against(RougeScorer(MEASURES, stem), ours, summary, reference)


@given(summary=chinese, reference=chinese)
def test_chinese_is_scored_as_the_library_would_by_the_character(summary, reference):
    characters = SimpleNamespace(tokenize=lambda text: list(filter(str.isalnum, text)))
    scorer = RougeScorer(MEASURES, tokenizer=characters)
    check_against(scorer, api.rouge(summary, reference), summary, reference)


def test_the_librarys_own_tokenizer_cannot_score_chinese():
    assert RougeScorer(["rouge1"]).score("图书馆开门", "图书馆开门")["rouge1"].fmeasure == 0
    mixed = api.rouge("圖書館有ＷｉＦｉ。", "图书馆有WiFi")
    assert mixed.score == 1 and mixed.summary_tokens == ["图", "书", "馆", "有", "wifi"]


@pytest.mark.parametrize(
    "pair", [("the cat slept", "the cat sat on the mat"), ("小猫睡", "小猫坐在地上")]
)
def test_the_lessons_exercise(pair):
    scored = api.rouge(*pair)
    one = scored.rouge1
    assert (one.matches, one.summary_total, one.reference_total) == (2, 3, 6)
    assert scored.score == pytest.approx(4 / 9)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("a", " "), "empty_text"),
        ((["a"], "a"), "not_text"),
        (("a", "a " * 1001), "text_too_long"),
        (("фильм", "фильм"), "no_rouge_tokens_en"),
        (("猫", "猫", "en"), "no_rouge_tokens_en"),
        (("猫", "。"), "no_rouge_tokens_zh"),
        (("a", "a", "fr"), "unknown_choice"),
        (("a", "a", None, "false"), "not_a_flag"),
    ],
)
def test_bad_input_names_its_cause(arguments, code):
    with pytest.raises(InputError) as raised:
        api.rouge(*arguments)
    assert raised.value.code == code and raised.value.message("zh")
