"""Finding words as tagging: each unit Begins a word, is in its Middle, Ends it, or is Single."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import regex

from nlpdemo.sequence.units import treebank_words
from nlpdemo.sequence.viterbi import Lattice, Scores
from nlpdemo.text.patterns import ADDRESS, CHARACTER, HAN, UNSEEN, is_word
from nlpdemo.text.sentences import sentences
from nlpdemo.text.spans import Span

TAGS = "BMES"
LONGEST_SENTENCE = 250  # units. A parser's time grows with the cube of a sentence's length.

_FOLLOWS = {"B": "ME", "M": "ME", "E": "BS", "S": "BS"}
_TRANSITIONS = np.array([[0 if b in _FOLLOWS[a] else -np.inf for b in TAGS] for a in TAGS])
_RUN = regex.compile(
    rf"""(?i: i(?=(?:m|ve)$) | (?:it|let|s?he)(?=s$) | (?:got|out)(?=ta$) )  # "its" may be "it's"
    | [\p{{L}}--\p{{Han}}][[\p{{L}}\p{{M}}]--\p{{Han}}]* | \d+(?!\p{{M}}) | {CHARACTER}""",
    regex.V1 | regex.VERBOSE,
)


@dataclass(frozen=True)
class Unit(Span):
    """What no word boundary can divide: a Chinese character, a run of letters or digits, a sign."""

    after_space: bool
    by_rule: bool  # the rules for English would begin a word here


def units(text: str) -> list[Unit]:
    """Of a normalised text."""
    return _units(text, treebank_words(text))


def unit_sentences(text: str) -> list[list[Unit]]:
    """A sentence that runs on and on is cut at its last punctuation mark, or else at a space."""
    found = []
    for words in sentences(text, treebank_words(text)):
        rest = _units(text, words)
        while len(rest) > LONGEST_SENTENCE:
            places = range(LONGEST_SENTENCE // 2, LONGEST_SENTENCE + 1)
            cut = max((rest[i - 1].text in ",;:，；：、", rest[i].after_space, i) for i in places)[
                2
            ]
            found.append(rest[:cut])
            rest = rest[cut:]
        found += [rest] if rest else []
    return found


def _units(text: str, words: Sequence[Span]) -> list[Unit]:
    found = []
    for word in words:
        is_whole = ADDRESS.fullmatch(word.text) or not (is_word(word.text) or word.text.isascii())
        for a, b in (
            [(0, len(word.text))] if is_whole else map(regex.Match.span, _RUN.finditer(word.text))
        ):
            start, part = word.start + a, word.text[a:b]
            if not UNSEEN.fullmatch(part):
                spaced = text[start - 1 : start].isspace()
                found.append(Unit(part, start, word.start + b, spaced, not (a or HAN.match(part))))
    return found


def tags_of(sentence: Sequence[Span], words: Sequence[Span]) -> list[str]:
    """The tags that cut these units into these words."""
    starts = {word.start for word in words}
    begins = [True, *(unit.start in starts for unit in sentence[1:]), True]
    return ["MEBS"[2 * here + after] for here, after in pairwise(begins)]


def words_of(tags: Sequence[str]) -> list[range]:
    """The units of each word."""
    ends = [i + 1 for i, tag in enumerate(tags) if tag in "ES"]
    return [range(start, end) for start, end in pairwise([0, *ends])]


def lattice(sentence: Sequence[Unit], scores: Scores) -> Lattice:
    """No word runs over a space, or past either end of the sentence."""
    emissions = np.array(scores, float)  # (units, 4)
    for i, (before, unit) in enumerate(pairwise([None, *sentence, None])):
        if before and (unit is None or unit.start > before.end):
            emissions[i - 1, :2] = -np.inf  # neither B nor M
    return Lattice(_TRANSITIONS[TAGS.index("S")], _TRANSITIONS, emissions)
