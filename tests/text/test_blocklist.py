import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.text.blocklist import TokenBlocker, is_blocked, is_unfit

TOKENS = [
    " por",
    "n",
    "k",
    " se",
    "x",
    "xy",
    " sexy",
    "sex",
    " Es",
    " ",
    ".",
    "性",
    "交",
    "个",
    "口",
]


@pytest.mark.parametrize(
    "text",
    ["so SEXY", "they made love", "Fucking hell", "你他妈的", "一个性感的", "第一次性交", "一夜情"],
)
def test_unfit_words_are_found_in_any_case_and_with_any_ending(text):
    assert is_unfit(text)


@pytest.mark.parametrize(
    "text",
    [
        "Sussex and Scunthorpe",
        "a classic analysis of grapes, cocktails and spices",
        "Charles Dickens went to Japan",
        "路口交通很乱",
        "他妈妈的书",
        "两者呈线性关系",
        "Fukuoka",
        "一次性交付",
        "他打开房门",
        "花花绿绿的性病毒",
    ],
)
def test_an_innocent_word_that_holds_one_is_let_through(text):
    assert not is_unfit(text)


@given(choices=st.lists(st.integers(0, 1000), max_size=12))
def test_a_token_is_blocked_just_when_it_would_complete_a_word(choices):
    blocker, text = TokenBlocker(TOKENS), ""
    for choice in choices:
        blocked = set(blocker.after(text))
        assert blocked == {i for i, token in enumerate(TOKENS) if is_unfit(text + token)}
        allowed = [token for i, token in enumerate(TOKENS) if i not in blocked]
        text += allowed[choice % len(allowed)]


def test_a_word_is_blocked_for_what_it_adds_and_the_operator_can_allow_it(monkeypatch):
    assert is_blocked("情", before="色", after="片") and not is_blocked("片", before="色情")
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    assert not is_blocked("porn")
