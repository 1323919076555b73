"""The tokens that a sequence model reads. Training and the app share them."""

from collections.abc import Container, Iterable, Mapping

import regex

from nlpdemo.text.patterns import HAN

PADDING, UNKNOWN = 0, 1
SPECIAL_TOKENS = ["[PAD]", "[UNK]"]

# The Treebank's conventions, which SST-2 follows: "don't" is "do n't", so n't is learnt once.
_CLITIC = regex.compile(r"(n't$|(?<=\w)-(?=\w))|'(?=(?:s|re|ve|ll|d|m)$)")


def sequence_tokens(words: Iterable[str], vocabulary: Container[str] | None = None) -> list[str]:
    """Words and punctuation. A Chinese word is spelt out first: 好, 吃, 好吃.

    The characters are always there to go by, so a Chinese word that is not known is passed over.
    """
    tokens: list[str] = []
    for word in words:
        if HAN.match(word):
            known = len(word) > 1 and (vocabulary is None or word in vocabulary)
            tokens += [*word, word] if known else word
        else:
            tokens += filter(None, _CLITIC.split(word))
    return [token for token in tokens if token != "'"]  # "it 's" must read as "it's" does


def token_ids(words: Iterable[str], ids: Mapping[str, int]) -> list[int]:
    return [ids.get(token, UNKNOWN) for token in sequence_tokens(words, ids)] or [UNKNOWN]
