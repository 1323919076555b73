"""Which words of a summary are copied from the article, as in Grusky et al. 2018."""

from collections import defaultdict
from dataclasses import dataclass

import regex

from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

# Chinese goes by the character, as a segmenter may cut the same words differently in the two texts.
_LETTERS = r"[[\p{L}\p{N}\p{M}]--\p{Han}]+"
_WORD = regex.compile(rf"\p{{Han}}|{_LETTERS}(?:(?:'|(?<=\d)[.,](?=\d)){_LETTERS})*", regex.V1)


@dataclass(frozen=True)
class Fragment(Span):
    """A run of the summary's words that the article has too, or one word that it has not."""

    words: int
    source: Span | None  # in the article; None for a new word


def fragments(summary: str, article: str) -> list[Fragment]:
    """From left to right, each is the longest run that the article has, in any case."""
    (written, own), (read, theirs) = _words(summary), _words(article)
    places = defaultdict(list)
    for place, word in enumerate(theirs):
        places[word].append(place)
    found, at = [], 0
    while at < len(own):
        length, starts = 1, places[own[at]]
        while longer := [
            start
            for start in starts
            if at + length < len(own)
            and start + length < len(theirs)
            and theirs[start + length] == own[at + length]
        ]:
            length, starts = length + 1, longer
        run = _covering(written[at : at + length], summary)
        source = _covering(read[starts[0] : starts[0] + length], article) if starts else None
        found.append(Fragment(run.text, run.start, run.end, length, source))
        at += length
    return found


def _words(text: str) -> tuple[list[Span], list[str]]:
    """Each as it was given, and as it is compared."""
    clean = normalise(text)
    words = [Span(word[0], *word.span()) for word in _WORD.finditer(clean.text)]
    return [clean.restore(word) for word in words], [word.text.lower() for word in words]


def _covering(words: list[Span], text: str) -> Span:
    start, end = words[0].start, words[-1].end
    return Span(text[start:end], start, end)
