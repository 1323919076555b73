from itertools import pairwise

import jieba.posseg
import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_manifest
from nlpdemo.sequence.pos_tags import UNIVERSAL
from nlpdemo.sequence.units import treebank_words
from nlpdemo.topics.tagging import jieba_tags
from nlpdemo.topics.tagging.chunking import chunk, read_grammar
from nlpdemo.topics.tagging.pos import KNOWN_TAGS, PENN, Word
from nlpdemo.ui.core.strings import catalogue
from tests.strategies import awkward_text


def tagged(text, model):
    words = api.parts_of_speech(text, model=model).tokens
    return " ".join(f"{x.text}/{x.tag}/{x.fine_tag}" for x in words)


@pytest.mark.parametrize("model", ["bert", "crf"])
def test_english_has_universal_and_penn_tags(model):
    assert tagged("She didn't book Ann's rooms.", model) == (
        "She/PRON/PRP did/AUX/VBD n't/PART/RB book/VERB/VB Ann/PROPN/NNP 's/PART/POS "
        "rooms/NOUN/NNS ./PUNCT/."
    )


@pytest.mark.parametrize("model", ["bert", "crf"])
def test_chinese_in_an_english_sentence_is_a_foreign_word(model):
    assert " 北京烤鸭/X/FW " in tagged("I love 北京烤鸭 very much and so do you.", model)


@pytest.mark.parametrize("model", ["bert", "crf"])
@pytest.mark.parametrize("text", ["I love it 😀", "我很喜欢😀"])
def test_an_emoji_is_a_symbol(model, text):
    assert tagged(text, model).endswith(" 😀/SYM/SYM")


def test_chinese_has_jiebas_own_tags_and_their_universal_ones():
    text = "他在北京买了三个苹果。"
    found = api.parts_of_speech(text, model="jieba").tokens
    assert [(x.text, x.fine_tag) for x in found] == [tuple(x) for x in jieba.posseg.cut(text)]
    assert [x.tag for x in found] == "PRON ADP PROPN VERB AUX NUM NOUN PUNCT".split()


@pytest.mark.parametrize(
    "spaced",
    ["I ca n't|I can't", "a well - known e-mail|a well-known e-mail", "5 % of U.S.|5% of U.S."],
)
def test_words_are_cut_as_the_treebank_cuts_them_and_stay_so(spaced):
    wanted, typed = spaced.split("|")
    for text in (typed, wanted):
        assert [word.text for word in treebank_words(text)] == wanted.split()


@pytest.mark.parametrize(("language", "model"), [("en", "crf"), ("zh", "crf"), ("zh", "jieba")])
@given(text=awkward_text)
def test_any_text_is_sliced_in_order(language, model, text):
    tokens = api.parts_of_speech(text := f"a {text}", language, model).tokens
    assert all(x.text == text[x.start : x.end] and x.tag in UNIVERSAL for x in tokens)
    assert all(a.end <= b.start for a, b in pairwise(tokens))


def test_every_tag_is_explained():
    learnt = {tag.split("/")[1] for tag in read_manifest(SHIPPED / "pos-en").config["labels"]}
    flags = set(jieba.posseg.dt.word_tag_tab.values())
    assert learnt <= set(PENN) and flags <= KNOWN_TAGS
    keys = [f"universal.{tag}.meaning" for tag in UNIVERSAL] + [f"penn.{tag}" for tag in PENN]
    keys += [f"jieba.{flag}" for flag in jieba_tags.UNIVERSAL]
    assert {f"tags.{key}" for key in keys} <= catalogue().keys()


def words(tags):
    return [Word(f"w{i}", i, i + 1, tag, "", 0) for i, tag in enumerate(tags)]


@given(st.lists(st.sampled_from("DET ADJ NOUN PROPN ADP VERB".split()), min_size=1, max_size=14))
def test_chunks_equal_nltks(tags):
    grammar = "NP: {<DET>?<ADJ>*<NOUN|PROPN>+}\nPP: {<ADP><NP>}\nVP: {<V.*>(<NP>|<PP>)*}"
    (tree,) = chunk(words(tags), read_grammar(grammar, UNIVERSAL))
    theirs = nltk.RegexpParser(grammar).parse([(word.text, word.tag) for word in words(tags)])
    assert str(tree) == theirs.pformat(margin=10_000)


def test_the_lessons_rule_gives_the_man_the_telescope():
    grammar = "NP: <DT>? <NN.*|PRON>\nPP：<ADP> <NP>  # a comment\n\nNP: <NP> <PP>"
    found = api.parts_of_speech("I saw the man with a telescope").tokens
    assert "(NP (NP the/DET man/NOUN) (PP" in str(*chunk(found, read_grammar(grammar, KNOWN_TAGS)))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("<NOUN>", "Line 2 of the grammar is not a rule"),
        ("NP: <NOUN", "from “<NOUN” on"),
        ("NP: <NOUN>{99999999}", "from “{99999999}” on"),
        ("NP: (<NOUN>", "line 2 of the grammar is incomplete"),
        ("NP: *<NOUN>", "incomplete"),
        ("NP: (?<NOUN>)", "incomplete"),
        ("NP:", "incomplete"),
        ("NP: " + "(" * 900 + "<NOUN>" + ")" * 900, "incomplete"),
        ("NP: <noun>", "“noun”, which is neither"),
        ("NP: ((<NOUN>|<NOUN><NOUN>|<NOUN>?)+)+ <VERB>", "too many ways"),
    ],
)
def test_a_faulty_or_runaway_pattern_names_its_line_and_cause(rule, cause):
    with pytest.raises(InputError) as refusal:
        chunk(words(["NOUN"] * 200 + ["ADJ", "VERB"]), read_grammar(f"\n{rule}", KNOWN_TAGS))
    assert cause in str(refusal.value)


@given(st.lists(st.sampled_from(["<NOUN>", "<X|ADJ>", "<", ">", *"()|?*+{}\\ #"]), max_size=9))
def test_any_pattern_is_refused_or_keeps_every_word(pieces):
    sentence = words(["ADJ", "NOUN", "NOUN"])
    try:
        (tree,) = chunk(sentence, read_grammar(f"P: {''.join(pieces)}", KNOWN_TAGS))
    except InputError as error:
        assert error.details["line"] == 1
    else:
        assert [x for part in tree.parts for x in getattr(part, "parts", [part])] == sentence
