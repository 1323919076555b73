"""A cased BERT knows "London" as one piece, and can only spell out "london" and "LONDON".

So a word that it does not know as typed is given the capitals with which it does.
"""

from collections.abc import Callable

import regex

from nlpdemo.text.sentences import sentence_spans

_LOWER = regex.compile(r"(?<!\p{L}|\p{L}')[\p{Ll}&&\p{Latin}]+(?!\p{L})", regex.V1)
_SHOUTED = regex.compile(r"(?<!\p{L})\p{Lu}{4,}(?!\p{L})")  # a shorter one is likely initials


def truecase(text: str, is_known: Callable[[str], bool]) -> str:
    """Only the case of letters changes, so offsets stay as they are."""

    def known_spelling(match: regex.Match[str]) -> str:
        word = match[0]
        spellings = ["I"] if word == "i" else [word, word.title(), word.upper(), word.lower()]
        return next((x for x in spellings if len(x) == len(word) and is_known(x)), word)

    letters = list(text)
    for sentence in sentence_spans(text):
        words = sentence.text
        if words.isupper() and len(words.lower()) == len(words):  # these capitals say nothing
            words = words.lower()
        words = _LOWER.sub(known_spelling, _SHOUTED.sub(known_spelling, words))
        letters[sentence.start : sentence.end] = words
    return "".join(letters)
