"""Byte-pair encoding, learnt from a text: join the commonest pair of neighbours, and again."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import WORD
from nlpdemo.text.spans import characters
from nlpdemo.text.traditional import Script

Pieces = tuple[str, ...]
Pair = tuple[str, str]


@dataclass(frozen=True)
class Merging:
    """How things stand after some merges."""

    alphabet: list[str]
    merges: list[Pair]
    words: Counter[Pieces]  # each distinct word as it is now cut, with how often the text has it
    pairs: Counter[Pair]  # the first of the commonest is the next merge
    lengths: list[int]  # the text's length in tokens, at first and after each merge

    @property
    def vocabulary(self) -> list[str]:
        return list(dict.fromkeys([*self.alphabet, *map("".join, self.merges)]))

    @property
    def next_merge(self) -> Pair | None:
        """None once no pair comes twice."""
        return next((pair for pair, count in self.pairs.most_common(1) if count > 1), None)


def learn(text: str, merges: int) -> Merging:
    """A merge never crosses the edge of a word. In Chinese, that is the edge of a clause."""
    counted = Counter(match[0] for match in WORD.finditer(Script(text).word(normalise(text).text)))
    words = Counter({tuple(c.text for c in characters(word)): n for word, n in counted.items()})
    alphabet = sorted({piece for word in words for piece in word})
    state = Merging(alphabet, [], words, count_pairs(words), [_length(words)])
    for _ in track(range(merges), "reading"):
        if (pair := state.next_merge) is None:
            break
        words = Counter({merge(word, pair): count for word, count in words.items()})
        lengths = [*state.lengths, _length(words)]
        state = Merging(alphabet, [*state.merges, pair], words, count_pairs(words), lengths)
    return state


def count_pairs(words: Counter[Pieces]) -> Counter[Pair]:
    pairs = Counter[Pair]()
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    return pairs


def merge(word: Pieces, pair: Pair) -> Pieces:
    if pair[0] not in word:
        return word
    pieces: list[str] = []
    for piece in word:
        if pieces and (pieces[-1], piece) == pair:
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return tuple(pieces)


def _length(words: Counter[Pieces]) -> int:
    return sum(len(word) * count for word, count in words.items())
