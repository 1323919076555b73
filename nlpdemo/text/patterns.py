"""The word tokenizer for text with spaces: one regular expression, tried from top to bottom."""

import regex

HAN = regex.compile(r"\p{Han}")
UNSEEN = regex.compile(r"\p{C}+")

_LETTER = r"[[\p{L}\p{N}\p{M}_]--\p{Han}]"
_END = rf"(?!{_LETTER})"
_URL = r"(?i:https?://|www\.)[[!-~]--[<>\"]]*[A-Za-z0-9/=]"
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"
ADDRESS = regex.compile(f"{_URL}|{_EMAIL}", regex.V1)

# \X is one character as a reader sees it. Alone, it takes quadratic time on a row of flags.
CHARACTER = r"\p{Regional_Indicator}{2}\p{M}*|\X"

# A minus sign, unless it follows something that makes it a dash: 3-5, 5月-6月, A-1.
_SIGN = r"(?:(?<![A-Za-z\d%)-]|\d\p{Han}{1,2})[-−])"
_TAIL = r"(?:[.．:/]\d+|,\d{3}(?!\d))"

WORD = regex.compile(
    rf"""
      (?P<han>\p{{Han}}+)                       # no spaces to go by: left to jieba
    | {_URL}
    | {_EMAIL}
    | [@\#]{_LETTER}+                           # @mention, #hashtag
    | (?:[:;=]['-]?[()DPp]|<3){_END}            # :-) ;P <3
    | (?:[A-Za-z]\.){{2,}}(?:[A-Z]{_END})?      # U.S., U.S.A
    | [A-Za-z](?:\+\+|\#){_END}                 # C++
    | (?:{_SIGN}\d+{_TAIL}*|\d+{_TAIL}+|(?<!\S)\.\d+)(?:e-?\d+)?[%％]?  # -5, 3.5, 1,000, .5
    | \d+[%％]
    | {_LETTER}+(?:['’-]{_LETTER}+|(?<=\d)\.\d+)*  # don't, well-known, GPT-3.5
    | \.{{2,}} | …+
    | (?=\S)(?:{CHARACTER})                     # any other character; an emoji stays whole
    """,
    regex.VERBOSE | regex.V1,
)


def split_list(text: str) -> list[str]:
    """The items of a list typed with spaces, commas or semicolons, in either language."""
    return regex.findall(r"[^\s,，、;；]+", text)


def split_phrases(text: str) -> list[str]:
    """As `split_list`, where an item may have spaces in it."""
    return list(filter(None, map(str.strip, regex.split(r"[,，、;；\n]", text))))


def is_word(token: str) -> bool:
    """Whether a token has a letter or digit, unlike punctuation and emoji."""
    return any(character.isalnum() for character in token)


def whole_word(word: str) -> regex.Pattern[str]:
    """Finds it in any case, but not "hi" in "this". Chinese has no such edges."""
    before, after = (
        check if regex.match(_LETTER, character, regex.V1) else ""
        for character, check in ((word[:1], f"(?<!{_LETTER})"), (word[-1:], _END))
    )
    return regex.compile(before + regex.escape(word) + after, regex.I | regex.V1)
