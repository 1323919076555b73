"""What some models have done to a text before they read it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.text.emoji_names import name_emoji
from nlpdemo.text.truecasing import truecase

KNOWN = {
    "London",
    "swift",
    "Swift",
    "in",
    "met",
    "NATO",
    "UN",
    "un",
    "great",
    "Don",
    "don",
    "t",
    "T",
    "I",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("swift met nato in london", "swift met NATO in London"),
        ("SWIFT MET NATO IN LONDON", "swift met NATO in London"),
        ("i DON'T", "I DON'T"),
        ("The UN met in LONDON, GREAT", "The UN met in London, great"),
        ("He left london. i met zorbek in london.", "He left London. I met zorbek in London."),
    ],
)
def test_capitals_are_changed_only_in_a_word_that_is_unknown_as_typed(text, expected):
    assert truecase(text, KNOWN.__contains__) == expected


@given(text=st.text("aAßİıǅ .'\n北", max_size=20))
def test_truecasing_keeps_every_offset(text):
    assert len(truecase(text, lambda word: word.istitle())) == len(text)


def test_an_emoji_is_read_by_its_name_and_its_pieces_point_back_at_it():
    named = name_emoji("ok 👍🏽!", "en")
    assert named.text == "ok  [thumbs up] !"
    assert named.source_offsets(5, 11) == (3, 5)
    assert name_emoji("好😡", "zh").text == "好[怒火中烧]"
