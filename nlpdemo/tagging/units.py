"""How a text is cut for tagging: into passages, and into words as the training data cuts them."""

from itertools import pairwise

import regex

from nlpdemo.text.patterns import WORD
from nlpdemo.text.spans import Span

# These keep their full stop in CoNLL, so a tagger has never learnt a tag for the stop alone.
_ABBREVIATION = r"(?:[A-Z](?=\.\s\p{Lu})|Bros|Co|Corp|Dr|Inc|Jr|Ltd|Mrs?|Ms|Mt|St)\."
_UNIT = regex.compile(f"{_ABBREVIATION} | {WORD.pattern}", WORD.flags)
_AFFIX = regex.compile(r"(?<=^[@#])(?=\w)|(?<=\w)(?=['’](?:s|d|ll|re|ve)$)", regex.IGNORECASE)

_SENTENCE_END = regex.compile(r"[.!?:。！？：][\"'”’)）]?\s*$")
WRAPPED_LINE_BYTES = 40


def passages(text: str) -> list[Span]:
    """Lines, so that no name in a list runs into the next. A long line that breaks off in
    mid-sentence was only wrapped, as in a PDF, and is joined to the one below."""
    found, start = [], 0
    for line in regex.finditer(r".*(?:\n|$)", text):
        wrapped = len(line[0].encode()) > WRAPPED_LINE_BYTES and not _SENTENCE_END.search(line[0])
        if not wrapped and start < line.end():
            found.append(Span(text[start : line.end()], start, line.end()))
            start = line.end()
    return found


def tagging_units(text: str, language: str) -> list[Span]:
    """Words, or in Chinese each character. The @ of @Alice and the 's of Alice's stand apart."""
    units = []
    for match in _UNIT.finditer(text):
        start, end = match.span()
        if match["han"] and language == "zh":
            cuts = list(range(start, end + 1))
        else:
            cuts = [start, *(start + cut.start() for cut in _AFFIX.finditer(match[0])), end]
        units += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return units
