"""A Chinese word in a gap. BERT's tokens are characters, so a word of n characters needs n masks.

Guessed each on its own, the characters need not make a word together. So only words of the
dictionary are tried, and the chain rule scores them: P(北京) = P(北) × P(京 | 北).
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from nlpdemo.models.engines.protocol import Array
from nlpdemo.runtime.memory import model_cache
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import jieba_dictionary

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer

SHORTLIST = 5  # words of one length. Each costs up to one more reading for each character
REACH = 20  # tokens that are read on each side
LEAST_COUNT = 10  # in jieba's dictionary. Its rarer entries are mostly not words


def likeliest_words(
    encoder: "Transformer", before: Sequence[int], after: Sequence[int], length: int
) -> list[tuple[str, float]]:
    """Words of that many characters, best first, with their probabilities given that length."""
    before, after = before[-REACH:], after[:REACH]
    mask: Any = encoder.special["mask"]

    def read(openings: Sequence[tuple[int, ...]]) -> list[Array]:
        """ln P of each token at each place of a gap that begins so: (length, vocabulary)."""
        rows = [[*before, *known, *[mask] * (length - len(known)), *after] for known in openings]
        gap = slice(len(before) + 1, len(before) + 1 + length)  # after [CLS]
        return [log_softmax(logits[gap], axis=-1) for logits in encoder.logits(rows)]

    words, spellings = _dictionary(encoder.tokenizer, length)
    (empty,) = read([()])
    rough = empty[np.arange(length), spellings].sum(axis=1)  # as if they were independent
    shortlist = {words[i]: tuple(spellings[i].tolist()) for i in np.argsort(-rough)[:SHORTLIST]}

    openings = sorted({ids[:n] for ids in shortlist.values() for n in range(1, length)})
    given = {(): empty, **dict(zip(openings, read(openings), strict=True))}
    chances = {
        word: float(np.exp(sum(given[ids[:n]][n, ids[n]] for n in range(length))))
        for word, ids in shortlist.items()
    }
    return sorted(chances.items(), key=lambda pair: -pair[1])


@model_cache(8)
def _dictionary(tokenizer: Any, length: int) -> tuple[list[str], NDArray[np.int32]]:
    """The words that the tokenizer can spell, and their ids: (words, length)."""
    ids = {token: i for token, i in tokenizer.get_vocab().items() if HAN.fullmatch(token)}
    words = [
        word
        for word, count in jieba_dictionary().frequencies.items()
        if count >= LEAST_COUNT and len(word) == length and all(x in ids for x in word)
    ]
    spellings = np.array([[ids[x] for x in word] for word in words], np.int32)
    return words, spellings.reshape(-1, length)
