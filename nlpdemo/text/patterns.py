"""The word tokenizer for text with spaces: one regular expression, tried from top to bottom."""

import regex

HAN = regex.compile(r"\p{Han}")

_LETTER = r"[[\p{L}\p{N}\p{M}_]--\p{Han}]"
_END = rf"(?!{_LETTER})"
URL = r"(?i:https?://|www\.)[[!-~]--[<>\"]]*[A-Za-z0-9/=]"
EMAIL = r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"

WORD = regex.compile(
    rf"""
      (?P<han>\p{{Han}}+)                       # no spaces to go by: left to jieba
    | {URL}
    | {EMAIL}
    | [@\#]{_LETTER}+                           # @mention, #hashtag
    | (?:[:;=]['-]?[()DPp]|<3){_END}            # :-) ;P <3
    | (?:[A-Za-z]\.){{2,}}                      # U.S.
    | [A-Za-z](?:\+\+|\#){_END}                 # C++
    | \d+(?:[.．:/]\d+|,\d{{3}}(?!\d))+[%％]?   # 3.5, 1,000, 12:30
    | \d+[%％]
    | {_LETTER}+(?:['’-]{_LETTER}+|(?<=\d)\.\d+)*  # don't, well-known, GPT-3.5
    | \.{{2,}} | …+
    | (?=\S)\X                                  # any other character; an emoji stays whole
    """,
    regex.VERBOSE | regex.V1,
)

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F) if chr(code).isalnum()}
_FOLD = _NARROW | {ord("’"): ord("'"), ord("．"): ord("."), ord("％"): ord("%")}


def narrow(text: str) -> str:
    """Full-width letters and digits as ASCII (３８０ as 380). Every offset stays valid."""
    return text if text.isascii() else text.translate(_FOLD)


def is_word(token: str) -> bool:
    """Whether a token has a letter or digit, unlike punctuation and emoji."""
    return any(character.isalnum() for character in token)
