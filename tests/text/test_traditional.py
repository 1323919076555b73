import opencc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.data import classroom
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script, is_traditional

TO_TRADITIONAL = opencc.OpenCC("s2tw").convert


def test_traditional_text_is_read_as_the_simplified_text_that_it_came_from():
    texts = [x for x in classroom.table("sample-headlines-zh").texts if TO_TRADITIONAL(x) != x]
    same = [normalise(TO_TRADITIONAL(x)).text == normalise(x).text for x in texts]
    assert len(texts) > 200 and sum(same) / len(same) > 0.99


@pytest.mark.parametrize("text", ["乾隆是著名的皇帝", "为什么效果显著", "皇后在里面", "hello"])
def test_simplified_text_is_left_alone(text):
    assert normalise(text).text == text and not is_traditional(text)
    assert Script(text).word("头发") == "头发"


def test_one_traditional_character_does_not_make_the_rest_traditional():
    assert normalise("这么显著的变化发生在臺北").text == "这么显著的变化发生在台北"


def test_a_result_follows_the_visitors_own_variants_and_the_text_before_it():
    script = Script("我在台灣的家裏理了頭")
    assert [script.word(x) for x in ("台湾", "台北", "里面", "电脑")] == [
        "台灣",
        "台北",
        "裏面",
        "電腦",
    ]
    assert script.continuation("发") == "髮" and script.continuation("发", after="出") == "發"


@given(
    text=st.text("電腦頭髮发著着乾淨𠮷a 。", max_size=20),
    written=st.text("头发干净a。", max_size=9),
)
def test_no_conversion_changes_a_length(text, written):
    assert len(normalise(text).text) == len(text)
    assert (
        len(Script(text).continuation(written)) == len(Script(text).word(written)) == len(written)
    )


@pytest.mark.parametrize("word", ["特徵", "夥伴", "瞭解", "乾杯", "藉口"])
def test_a_word_alone_is_read_as_it_is_in_a_sentence(word):
    assert normalise(word).text == normalise(f"這個{word}").text[2:] != word


def test_pieces_in_order_are_the_visitors_own():
    given = "這隻貓只吃魚，余先生說"
    assert "".join(Script(given).in_order(normalise(given).text)) == given
