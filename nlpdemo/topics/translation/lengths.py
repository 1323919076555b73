"""The length of a sentence: for measuring quality against it, and for noticing lost words."""

from bisect import bisect_right

import regex

SHORTEST = {"en": (1, 5, 7, 9, 11, 14), "zh": (1, 7, 9, 12, 15, 19)}  # of each band
_UNIT = regex.compile(r"\p{Han}|[\w--\p{Han}]+(?:['’-][\w--\p{Han}]+)*", regex.V1)


def length(sentence: str) -> int:
    """In words, or in Chinese in characters. Punctuation does not count."""
    return len(_UNIT.findall(sentence))


def band(sentence: str, language: str) -> int:
    return max(bisect_right(SHORTEST[language], length(sentence)) - 1, 0)
