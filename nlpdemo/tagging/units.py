"""What gets a tag: the words as the taggers' training data cuts them."""

from itertools import pairwise

import regex

from nlpdemo.text.patterns import WORD
from nlpdemo.text.spans import Span

# These keep their full stop in CoNLL, so a tagger has never learnt a tag for the stop alone.
_ABBREVIATION = r"(?:[A-Z](?=\.\s\p{Lu})|Bros|Co|Corp|Dr|Inc|Jr|Ltd|Mrs?|Ms|Mt|St)\."
_UNIT = regex.compile(f"{_ABBREVIATION} | {WORD.pattern}", WORD.flags)
_POSSESSIVE = regex.compile(r"\w['’]s$", regex.IGNORECASE)


def tagging_units(text: str, language: str) -> list[Span]:
    """Words, or in Chinese each character. A possessive 's is no part of the name before it."""
    units = []
    for match in _UNIT.finditer(text):
        start, end = match.span()
        if match["han"] and language == "zh":
            cuts = list(range(start, end + 1))
        else:
            cuts = [start, end - 2, end] if _POSSESSIVE.search(match[0]) else [start, end]
        units += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return units
