import pytest
from hypothesis import given

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.senses.disambiguation import METHODS
from tests.strategies import awkward_text

MONEY, RIVER = "depository_financial_institution.n.01", "bank.n.01"


def best(text, word, model, **options):
    return api.disambiguate(text, word, model, **options).senses[0]


def test_lesk_counts_each_shared_word_once_whatever_its_form():
    text = "The bank took my deposits, and deposited the money in the bank."
    chosen = best(text, "bank", "lesk")
    assert (chosen.id, chosen.score) == (MONEY, 2)
    assert [(x.in_text.text, x.in_gloss.text) for x in chosen.overlaps] == [
        ("deposits", "deposits"),
        ("money", "money"),
    ]
    assert all(
        chosen.gloss[x.in_gloss.start :].startswith(x.in_gloss.text) for x in chosen.overlaps
    )


def test_lesk_with_nothing_shared_gives_the_first_sense():
    assert best("I like this bank.", "bank", "lesk").id == RIVER


def test_lesk_reads_chinese_through_its_translations():
    chosen = best("我的笔记本是一台电脑", "笔记本", "lesk")
    assert chosen.id == "laptop.n.01" and chosen.overlaps[0].in_gloss.text == "computer"


@pytest.mark.parametrize(
    ("text", "word", "sense"),
    [
        ("I saw a cat.", "saw", "see.v.01"),
        ("They will book a room.", "book", "book.v.01"),
        ("I read a book.", "book", "book.n.01"),
        ("The geese flew.", "goose", "goose.n.01"),
    ],
)
def test_the_first_sense_is_of_the_part_of_speech_in_the_sentence(text, word, sense):
    assert best(text, word, "first").id == sense


def test_bert_tells_two_uses_in_one_text_apart():
    text = "The bank refused my loan, so I went fishing on the bank of the stream."
    answers = [api.disambiguate(text, "bank", start=start) for start in (0, 10)]
    assert [x.senses[0].id for x in answers] == [MONEY, RIVER]
    assert [x.word.start for x in answers] == [4, 51]
    assert sum(sense.score for sense in answers[0].senses) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "sense"),
    [("院子里的花都开了。", "flower.n.01"), ("這本書花了我五十塊。", "spend.v.02")],
)
def test_bert_tries_each_chinese_sense_in_the_sentence(text, sense):
    assert best(text, "花", "bert").id == sense


def test_a_word_at_the_end_of_the_longest_text_is_read():
    text = "It rained all day. " * 520 + "Then the bank raised its interest rates."
    assert best(text, "bank", "bert").id == MONEY


@pytest.mark.parametrize("model", METHODS)
@given(around=awkward_text)
def test_offsets_are_into_the_text_as_given_and_the_best_comes_first(model, around):
    text = f"{around} the ﬁsh {around}"
    result = api.disambiguate(text, "fish", model)
    spans = [result.word, result.context, *(x.in_text for s in result.senses for x in s.overlaps)]
    assert all(text[span.start : span.end] == span.text for span in spans)
    scores = [sense.score for sense in result.senses]
    assert scores == sorted(scores, reverse=True)


def test_a_word_that_is_not_in_the_text_is_named():
    with pytest.raises(InputError, match="no word “bank”"):
        api.disambiguate("He went bankrupt.", "bank")
