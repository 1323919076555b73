import pytest
from hypothesis import given
from transformers import AutoTokenizer, BertTokenizer

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.topics.tokenization.tokenizers import TOKENIZERS, group_bytes
from tests.strategies import awkward_text


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(text=awkward_text)
def test_offsets_slice_the_input(tokenizer, text):
    for token in api.tokenize(text, tokenizer).tokens:
        assert token.text == text[token.start : token.end] != ""


@pytest.mark.parametrize("tokenizer", ["char", "bpe"])
@given(text=awkward_text)
def test_characters_and_bytes_lose_nothing(tokenizer, text):
    groups = group_bytes(api.tokenize(text, tokenizer).tokens)
    assert "".join(text[group[0].start : group[-1].end] for group in groups) == text


def test_bytes_are_grouped_under_their_character():
    (group,) = group_bytes(api.tokenize("猫", "bpe").tokens)
    assert [(t.text, t.piece, t.id) for t in group] == [
        ("猫", "E7", 163),
        ("猫", "8C", 234),
        ("猫", "AB", 104),
    ]


def test_the_chinese_bert_knows_wifi_and_shows_what_is_behind_unk():
    tokens = api.tokenize("酒店的WiFi和KTV都“不错”", "wordpiece").tokens
    assert {"wifi", "ktv"} <= {token.piece for token in tokens}
    assert [token.text for token in tokens if token.unknown] == ["“", "”"]


@pytest.mark.parametrize(
    ("key", "tokenizer", "text"),
    [
        ("wordpiece-en", "wordpiece", "Tokenizers aren't naïve: $3.5!"),
        ("bert-zh", "wordpiece", "酒店的WiFi很好，“房费”３８０元"),
        ("lm-gpt2-en", "bpe", "Hello  world\n猫 🙂"),
    ],
)
def test_ids_equal_those_of_transformers(key, tokenizer, text):
    kind = AutoTokenizer if tokenizer == "bpe" else BertTokenizer  # one folder has no config
    reference = kind.from_pretrained(store.locate(CATALOG[key]), do_lower_case=tokenizer != "bpe")
    ids = [token.id for token in api.tokenize(text, tokenizer).tokens]
    assert ids == reference(text, add_special_tokens=False)["input_ids"]


def test_typed_control_tokens_are_text():
    assert [t.piece for t in api.tokenize("[SEP]", "wordpiece").tokens] == ["[", "sep", "]"]
    assert len(api.tokenize("<|endoftext|>", "bpe").tokens) > 1


@pytest.mark.parametrize("dictionary", [["hello"], ["词，向量"], "词向量"])
def test_a_dictionary_that_could_not_work_is_refused(dictionary):
    with pytest.raises(InputError):
        api.tokenize("词向量", dictionary=dictionary)
