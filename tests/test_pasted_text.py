"""Every model gives pasted text the answer that it gives to the same text from a keyboard."""

from functools import partial

import numpy as np
import pytest

from nlpdemo import api

PAIRS = [
    (
        "The ﬁlm that Soﬁa Grifﬁn made in Zu\u0308rich wasn´t ter\xadriﬁc, ａｔ all.",
        "The film that Sofia Griffin made in Zürich wasn't terrific, at all.",
    ),
    (
        "Alice Smith didnt like the well\u2011known inter-\nnational fair in Lon\u200bdon.",
        "Alice Smith didn't like the well-known international fair in London.",
    ),
    (
        "张三在北京\u2f24学学习\u2f83然语\n\u2f94处理，觉得ＷｉＦｉ很\u200b好。",
        "张三在北京大学学习自然语言处理，觉得WiFi很好。",
    ),
]


def tags(text, model):
    return [(word.tag, word.probability) for word in api.entities(text, model).words]


ANSWERS = {
    **{
        f"sentiment-{m}": lambda x, m=m: api.sentiment(x, m).probabilities for m in ("lstm", "bert")
    },
    **{f"entities-{m}": partial(tags, model=m) for m in ("lookup", "hmm", "crf", "bert")},
    **{
        f"generate-{m}": lambda x, m=m: api.generate(x, m, max_new_tokens=4, seed=0).ids
        for m in ("ngram", "gpt2")
    },
    "words": lambda x: [token.piece for token in api.tokenize(x).tokens],
    "terms": lambda x: api.tfidf([x]).terms,
    "parts_of_speech": lambda x: [word.fine_tag for word in api.parts_of_speech(x).tokens],
    "parse": lambda x: [(word.head, word.relation) for word in api.parse(x).tokens],
    "constituents": lambda x: [one.phrases for one in api.constituents(x).sentences],
    "next_tokens": lambda x: api.next_tokens(x).candidates,
    "surprise": lambda x: api.surprise(x).perplexity,
    "fill_mask": lambda x: api.fill_mask(f"[MASK] {x}").candidates,
    "attention": lambda x: api.attention(x).tokens,
}


@pytest.mark.parametrize(("pasted", "typed"), PAIRS, ids=["ligatures", "wraps", "radicals"])
@pytest.mark.parametrize("name", ANSWERS)
def test_pasted_text_gets_the_answer_of_typed_text(name, pasted, typed):
    assert ANSWERS[name](pasted) == ANSWERS[name](typed)


def test_entities_are_slices_of_the_text_as_given():
    found = api.entities(PAIRS[0][0]).entities + api.entities(PAIRS[2][0]).entities
    assert [x.text for x in found] == ["Soﬁa Grifﬁn", "Zu\u0308rich", "张三", "北京\u2f24学"]


def test_a_word_has_its_vector_however_it_is_typeset():
    assert api.neighbors("ﬁlm\u200b") == api.neighbors("film")
    assert api.neighbors("\u2f24学") == api.neighbors("大学")


def test_the_published_tokenizers_still_cut_the_text_as_given():
    pieces = [token.piece for token in api.tokenize("ﬁlm", "wordpiece").tokens]
    assert pieces == ["ﬁ", "##lm"]
    assert api.tokenize("ﬁlm", "bpe").tokens[0].partial


@pytest.mark.parametrize(
    ("text", "people"),
    [
        (
            "一份新发现的手稿显示这位物理学家曾写信给爱因斯坦\n玻尔指出，这封信十分重要。",
            ["爱因斯坦", "玻尔"],
        ),
        (
            "A manuscript shows that the physicist wrote to Einstein\nBohr said it mattered most.",
            ["Einstein", "Bohr"],
        ),
    ],
)
def test_a_name_does_not_run_from_a_headline_into_the_text(text, people):
    assert [entity.text for entity in api.entities(text).entities] == people


@pytest.mark.parametrize("model", ["lstm", "bert"])
@pytest.mark.parametrize("text", ["It wasnt good.", "The soundtrack wasn´t good."])
def test_a_negation_counts_without_its_apostrophe(text, model):
    assert api.sentiment(text, model).label == "negative"


@pytest.mark.parametrize("space", [" ", "  ", "\xa0", "\u3000", "\t"])
def test_a_space_after_a_prompt_changes_nothing(space):
    write = partial(api.generate, max_new_tokens=5, seed=3)
    assert write(f"She opened the{space}") == write("She opened the")
    assert api.next_tokens(f"房间很{space}") == api.next_tokens("房间很")


@pytest.mark.parametrize(
    "text", ["My favourite food is [MASK]", "I want to buy a [MASK] \n", "我爱[MASK]"]
)
def test_a_final_gap_is_filled_with_words(text):
    result = api.fill_mask(text)
    assert np.mean([candidate.text.isalnum() for candidate in result.candidates]) >= 0.8
    assert result.context[-1].strip() in (".", "。")


def test_a_gap_that_has_its_punctuation_gets_no_more():
    assert api.fill_mask('He said "[MASK]!"').context == ['He said "', '!"']
