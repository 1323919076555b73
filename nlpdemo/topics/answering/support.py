"""Which words of one text are found in others: of a question, or of a written answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import HAN, is_word
from nlpdemo.text.segmentation import search_terms, segment
from nlpdemo.text.spans import Span
from nlpdemo.text.stop_words import is_content_word
from nlpdemo.topics.tokenization.pipeline import stem


@dataclass(frozen=True)
class Word(Span):
    found: bool


def content_words(text: str, passages: Sequence[str]) -> list[Word]:
    """The words of `text` that carry its meaning, and whether any passage has each in any form."""
    source = spelling("\n".join(passages))
    known = set(_keys(HAN.sub(" ", source)))  # Chinese is looked for as it stands, however cut

    def found(word: str) -> bool:
        return spelling(word) in source if HAN.search(word) else known.issuperset(_keys(word))

    words = (x for x in segment(text) if is_word(x.text) and is_content_word(x.text))
    return [Word(x.text, x.start, x.end, found(x.text)) for x in words]


def _keys(text: str) -> list[str]:
    """One for "opened" and "opens", and one for 1,642 and 1642."""
    return [stem(term).replace(",", "") for term in set(search_terms(text))]
