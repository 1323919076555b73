"""Which words a model has seen translated. It can spell any other, but not know its meaning."""

from collections import Counter
from collections.abc import Container, Iterable

import regex

from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import split_words
from nlpdemo.text.spans import Span

OFTEN_ENOUGH = 3  # times. A word that was seen once or twice is seldom learnt.
_LETTER = regex.compile(r"\p{L}")


def words_of(sentence: str) -> list[Span]:
    """Of a normalised sentence, in lower case and without a possessive's ending."""
    words = (x for x in split_words(sentence, hmm=False) if _LETTER.search(x.text))
    return [Span(x.text.lower().removesuffix("'s"), x.start, x.end) for x in words]


def count_words(sentences: Iterable[str]) -> Counter[str]:
    return Counter(word.text for sentence in sentences for word in words_of(sentence))


def learnt_words(counts: Counter[str]) -> list[str]:
    return sorted(word for word, count in counts.items() if count >= OFTEN_ENOUGH)


def unknown_words(sentence: str, known: Container[str]) -> list[Span]:
    return [word for word in words_of(sentence) if not _is_known(word.text, known)]


def _is_known(word: str, known: Container[str]) -> bool:
    """jieba's dictionary also has phrases, such as 今天天气, that are two words side by side."""
    cuts = range(2, len(word) - 1) if HAN.match(word) else ()
    return word in known or any(word[:cut] in known and word[cut:] in known for cut in cuts)
