"""The length of a sentence: for measuring quality against it, and for noticing lost words."""

from bisect import bisect_right

import regex

SHORTEST = {"en": (1, 5, 7, 9, 11, 14), "zh": (1, 7, 9, 12, 15, 19)}  # of each band
# A translation's length over its source's. About one in twenty of Tatoeba's is below this.
LEAST_RATIO = {("en", "zh"): 0.85, ("zh", "en"): 0.45}
SHORTEST_JUDGED = 7
_UNIT = regex.compile(r"\p{Han}|[\w--\p{Han}]+(?:['’-][\w--\p{Han}]+)*", regex.V1)


def length(sentence: str) -> int:
    """In words, or in Chinese in characters. Punctuation does not count."""
    return len(_UNIT.findall(sentence))


def band(sentence: str, language: str) -> int:
    return max(bisect_right(SHORTEST[language], length(sentence)) - 1, 0)


def is_too_short(source: str, translation: str, direction: tuple[str, str]) -> bool:
    size = length(source)
    return size >= SHORTEST_JUDGED and length(translation) < LEAST_RATIO.get(direction, 0) * size
