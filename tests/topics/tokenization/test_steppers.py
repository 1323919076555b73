import jieba
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import models

from nlpdemo.errors import InputError
from nlpdemo.text.segmentation import jieba_dictionary, segment
from nlpdemo.topics.tokenization.lattice import clauses, word_lattice
from nlpdemo.topics.tokenization.merges import learn

TEXTBOOK = "low " * 5 + "lower " * 2 + "newest " * 6 + "widest " * 3


def test_the_textbooks_merges():
    state = learn(TEXTBOOK, 4)
    assert state.merges == [("e", "s"), ("es", "t"), ("l", "o"), ("lo", "w")]
    assert state.lengths == [79, 70, 61, 54, 47]
    assert (len(state.vocabulary), state.pairs[state.next_merge]) == (14, 6)


def test_merging_ends_when_no_pair_repeats():
    state = learn("好好学习，天天学习 🙂", 50)
    assert (state.merges, state.next_merge) == ([("学", "习")], None)


@given(st.text("ab c", min_size=1, max_size=60), st.integers(0, 8))
def test_the_tokenizers_library_cuts_alike_with_the_same_merges(text, merges):
    state = learn(text, merges)
    theirs = models.BPE({piece: i for i, piece in enumerate(state.vocabulary)}, state.merges)
    for pieces in state.words:
        assert tuple(token.value for token in theirs.tokenize("".join(pieces))) == pieces


def paths(text, own=()):
    found = word_lattice(text, jieba_dictionary(own)).paths
    return {name: "/".join(word.text for word in words) for name, words in found.items()}


def test_the_three_ways_on_the_classic_sentences():
    assert paths("研究生命的起源") == {
        "likeliest": "研究/生命/的/起源",
        "forward": "研究生/命/的/起源",
        "backward": "研究/生命/的/起源",
    }
    assert set(paths("南京市长江大桥").values()) == {"南京市/长江大桥"}


@given(st.text("南京市长江大桥研究生命的起源结婚和尚未𠀀們", min_size=1, max_size=16))
def test_the_drawn_lattice_and_path_are_jiebas(text):
    lattice = word_lattice(text, jieba_dictionary())
    assert [word.text for word in lattice.paths["likeliest"]] == jieba.lcut(text, HMM=False)
    theirs = [(start, last + 1) for start, lasts in jieba.get_DAG(text).items() for last in lasts]
    assert [(edge.start, edge.end) for edge in lattice.edges] == theirs
    assert {way.replace("/", "") for way in paths(text).values()} == {text}


def test_a_visitors_own_word_is_in_the_lattice():
    expected = [word.text for word in segment("学词向量", hmm=False, dictionary=["词向量"])]
    assert paths("学词向量", ["词向量"])["likeliest"].split("/") == expected == ["学", "词向量"]


def test_a_text_that_makes_no_lattice_says_why():
    with pytest.raises(InputError, match="is for Chinese"):
        clauses("hello")


def test_a_long_clause_is_drawn_in_parts_that_keep_jiebas_path():
    text = "自然语言处理是人工智能的一个重要研究方向"
    parts = clauses(f"{text}，好")[:-1]
    assert len(parts) == 2
    assert "/".join(paths(x)["likeliest"] for x in parts).split("/") == jieba.lcut(text, HMM=False)
