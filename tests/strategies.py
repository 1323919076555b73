"""Text that breaks naive code, for property-based tests."""

from hypothesis import strategies as st

from nlpdemo.limits import is_blank

_PIECES = [
    *"酒店 很 好 北京大学 哈哈 研究生命 繁體 𠮷 ３８０ 3.5 T恤".split(),
    *"WiFi don't Alice's café e\u0301 İ ß".split(),
    *"ﬁlm ⼤学 wasnt wasn´t inter\xadnational 自然语 言处理".split(),
    *"🙂 👨‍👩‍👧 🇨🇳 שלום <s> [SEP] <|endoftext|> {{x}} ${y} @bob #tag :-) ， 。 “ … - .".split(),
    *[" ", "  ", "\n", "\r\n", "\t", "\u3000", "\u200b", "\xa0", "\x00", "https://a.b/c"],
]
_piece = st.sampled_from(_PIECES) | st.characters(exclude_categories=["Cs"])
awkward_text = (
    st.lists(_piece, min_size=1, max_size=20).map("".join).filter(lambda t: not is_blank(t))
)
