"""A cased BERT knows "London" as one piece, and can only spell out "london" and "LONDON".

So where a writer's capitals say nothing, each word is given the spelling that BERT knows.
"""

from collections.abc import Callable

import regex

from nlpdemo.text.sentences import sentence_spans

_WORD = regex.compile(r"(?<!\p{L}|\p{L}')\p{Latin}+")
_SHOUTED = regex.compile(r"(?<!\p{L})\p{Lu}{2,}(?!\p{L})")


def truecase(text: str, is_known: Callable[[str], bool]) -> str:
    """Only the case of letters changes, so offsets stay as they are."""

    def known_spelling(word: str, *spellings: str) -> str:
        return next((x for x in spellings if len(x) == len(word) and is_known(x)), word)

    def from_lower(match: regex.Match[str]) -> str:
        word = match[0]
        return "I" if word == "i" else known_spelling(word, word, word.title(), word.upper())

    def from_upper(match: regex.Match[str]) -> str:
        word = match[0]  # a short one is more likely initials, as in "the UN"
        return known_spelling(word, word, word.title(), word.lower()) if len(word) > 3 else word

    letters = list(text)
    for sentence in sentence_spans(text):
        words = sentence.text
        if (words.islower() or words.isupper()) and len(words.lower()) == len(words):
            letters[sentence.start : sentence.end] = _WORD.sub(from_lower, words.lower())
        else:
            letters[sentence.start : sentence.end] = _SHOUTED.sub(from_upper, words)
    return "".join(letters)
