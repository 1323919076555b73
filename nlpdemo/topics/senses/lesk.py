"""Simplified Lesk: the sense whose definition and examples share most words with the text."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import HAN, is_word
from nlpdemo.text.segmentation import segment
from nlpdemo.text.spans import Span
from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.topics.senses.lookup import Lexicon, Sense


@dataclass(frozen=True)
class Overlap:
    in_text: Span
    in_gloss: Span  # of `Sense.gloss`


def overlaps(
    lexicon: Lexicon, context: Sequence[Span], word: Span, senses: Sequence[Sense]
) -> list[list[Overlap]]:
    """For each sense, each word of the context that its gloss has too, once."""
    own = _forms(lexicon, word.text)
    around: dict[frozenset[str], Span] = {}
    for other in filter(_has_content, context):
        if (forms := _forms(lexicon, other.text)).isdisjoint(own):
            around.setdefault(forms, other)

    def shared(sense: Sense) -> list[Overlap]:
        gloss = [(x, _forms(lexicon, x.text)) for x in filter(_has_content, segment(sense.gloss))]
        found = {
            next((x for x, its in gloss if its & forms), None): other
            for forms, other in reversed(around.items())
        }
        return [Overlap(other, x) for x, other in reversed(found.items()) if x]

    return list(map(shared, senses))


def _has_content(word: Span) -> bool:
    return is_word(word.text) and not is_stop_word(word.text, negations_too=True)


def _forms(lexicon: Lexicon, word: str) -> frozenset[str]:
    """Its dictionary forms. Glosses are English, so a Chinese word stands for its translations."""
    word = spelling(word)
    if HAN.search(word):
        found = (name for *_, synset in lexicon.entries(word) for name in synset.lemma_names())
        return frozenset([word, *map(str.lower, found)])
    return lexicon.forms(word)
