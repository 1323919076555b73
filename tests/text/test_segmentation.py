import jieba
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import TweetTokenizer

from nlpdemo.text.segmentation import MODES, segment, terms
from tests.strategies import awkward_text

UNSEEN = regex.compile(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}]")


def words(text, **options):
    return [span.text for span in segment(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("酒店服务很好", "酒店/服务/很/好"),
        ("房费３８０元", "房费/３８０/元"),
        ("T恤打3.5折", "T恤/打/3.5/折"),
        ("评分３．５分", "评分/３．５/分"),
        ("看https://a.b/c?d=1。", "看/https://a.b/c?d=1/。"),
        ("好👨‍👩‍👧🇨🇳café", "好/👨‍👩‍👧/🇨🇳/café"),
        ("It's 3.5, or 1,000.", "It's/3.5/,/or/1,000/."),
        ("温度是-5度，5月-6月", "温度/是/-5/度/，/5/月/-/6/月"),
        (".5 3-5 3.5e10 U.S.A", ".5/3-5/3.5e10/U.S.A"),
        ("don’t", "don’t"),
        ("GPT-3.5 in the U.S. and C++", "GPT-3.5/in/the/U.S./and/C++"),
    ],
)
def test_words(text, expected):
    assert "/".join(words(text)) == expected


def test_social_media_text_is_cut_as_nltk_cuts_it():
    tweet = "@bob sooo GOOD :-) #nlp <3 can't wait... mail a.b@c.org or http://x.org/y!"
    assert words(tweet) == TweetTokenizer().tokenize(tweet)


@pytest.fixture(scope="module")
def reference():
    return jieba.Tokenizer()


@given(
    text=st.text("南京市长江大桥研究生命的起源哈我来到北清华学", min_size=1, max_size=14),
    hmm=st.booleans(),
)
def test_each_mode_gives_jiebas_words(reference, text, hmm):
    assert words(text, hmm=hmm) == reference.lcut(text, HMM=hmm)
    assert words(text, mode="search", hmm=hmm) == reference.lcut_for_search(text, HMM=hmm)
    assert words(text, mode="full") == reference.lcut(text, cut_all=True)


def test_full_mode_keeps_latin_words_whole():
    assert words("用WiFi和T恤380元", mode="full") == ["用", "WiFi", "和", "T恤", "380", "元"]


def test_one_visitors_dictionary_does_not_reach_another():
    assert "词向量" in words("我在学词向量模型", dictionary=["词向量"])
    assert words("我在学词向量模型") == ["我", "在", "学词", "向量", "模型"]


def seen(text):
    return [i for i, character in enumerate(text) if not UNSEEN.match(character)]


@given(awkward_text)
def test_precise_words_hold_each_visible_character_once(text):
    covered = [i for span in segment(text) for i in range(span.start, span.end)]
    assert [i for i in covered if i in seen(text)] == seen(text)


@given(awkward_text, st.sampled_from(MODES))
def test_no_mode_loses_a_character(text, mode):
    covered = {i for span in segment(text, mode) for i in range(span.start, span.end)}
    assert covered >= set(seen(text))


def test_an_endless_run_of_chinese_is_covered_to_its_end():
    assert "".join(words("的" * 2500)) == "的" * 2500


def test_terms_are_narrow_and_lower_case():
    assert terms("ＷｉＦｉ，Don’t!") == ["wifi", "don't"]
