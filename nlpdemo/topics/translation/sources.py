"""A sentence as a translator is given it."""

import re
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span
from nlpdemo.topics.translation.known_words import unknown_words
from nlpdemo.topics.translation.protocol import Translator
from nlpdemo.topics.translation.vocabulary import END, Direction

_SHOUTED = re.compile("[ -~]*[A-Z]{3}[ -~]*")  # unlike "I" and "OK"


@dataclass(frozen=True)
class Source:
    span: Span  # this and the other spans are of the text as given
    text: str  # normalised
    ids: list[int]
    tokens: list[Span]  # one for all of the instruction's ids, and then one for each id
    unknown_words: list[Span]


def read_source(span: Span, model: Translator, direction: Direction) -> Source:
    clean, vocabulary = normalise(span.text), model.vocabulary
    text = clean.text
    if model.known_words is not None and text.isupper() and _SHOUTED.fullmatch(text):
        text = text.lower()  # our models have learnt to do without capitals, but not to read these
    ids, tokens = vocabulary.encode(text)
    if len(ids) > limits.TRANSLATED_TOKENS:
        raise InputError("sentence_too_long", start=span.text[:20], most=limits.TRANSLATED_TOKENS)
    words = [] if model.known_words is None else unknown_words(text, model.known_words)
    unspelt = [x for x, own in zip(tokens, ids, strict=True) if own == vocabulary.unknown]
    words += [x for x in unspelt if not any(word.start <= x.start < word.end for word in words)]

    def as_given(part: Span) -> Span:
        start, end = clean.source_offsets(part.start, part.end)
        return Span(span.text[start:end], start, end).shifted(span.start)

    asked = vocabulary.instructions[direction].strip()
    opening = [Span(asked, span.start, span.start)] if asked else []
    return Source(
        span,
        text,
        [*vocabulary.instruction(direction), *ids, vocabulary.end],
        [*opening, *map(as_given, tokens), Span(END, span.end, span.end)],
        sorted(map(as_given, words), key=lambda word: word.start),
    )
