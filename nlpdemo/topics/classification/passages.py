"""How a text is cut for an explanation: into words, short passages, and groups of passages."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import regex

from nlpdemo.models.windows import windows
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import split_words
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.text.spans import Span

# Each word or part that is shown costs one more reading, so these bound an explanation's cost.
SHORT_TEXT_WORDS = 60  # a text of no more is explained word by word
PASSAGE_WORDS = 32
PASSAGE_CHARACTERS = 400
MOST_PARTS = 12

_CLAUSE_ENDS = frozenset(",;:—，；：、")
_REPEAT = regex.compile(r"(.{1,200}?)\1+", regex.DOTALL)


@dataclass(frozen=True)
class Word(Span):
    repeats: tuple[Span, ...] = ()  # its later copies, which are left out along with it


Passage = list[Word]  # a sentence, or a piece of a long one


def passages(text: str, merge_repeats: bool) -> list[Passage]:
    """A normalised text's words, each in one passage or a repeat. A short text is one passage.

    To a model that keeps each feature's maximum, a point made twice is no stronger than a point
    made once, and leaving out either copy changes nothing. So the copies have to go together.
    """
    starts = [sentence.start for sentence in sentence_spans(text)]
    words = [Word(word.text, word.start, word.end) for word in split_words(text)]
    sentences = [list(x) for _, x in groupby(words, lambda word: bisect_right(starts, word.start))]
    if merge_repeats:
        sentences = _merge_sentences([_merge_runs(sentence) for sentence in sentences])
    distinct = [word for sentence in sentences for word in sentence]
    if _fits(distinct, SHORT_TEXT_WORDS):
        return [distinct]
    return [passage for sentence in sentences for passage in _cut(sentence)]


def groups(stretch: range) -> list[range]:
    """Passages in groups of even size: the fewest groups that need no extra level below them."""
    levels = 1
    while MOST_PARTS**levels < len(stretch):
        levels += 1
    count = next(n for n in range(1, MOST_PARTS + 1) if n**levels >= len(stretch))
    return [
        stretch[x.start : x.stop] for x in windows(len(stretch), math.ceil(len(stretch) / count))
    ]


def _fits(words: Sequence[Word], most: int) -> bool:
    return len(words) <= most and sum(len(word.text) for word in words) <= PASSAGE_CHARACTERS


def _cut(words: Passage) -> list[Passage]:
    """Halve a long sentence until it fits, at the end of a clause if one is near the middle."""
    if len(words) == 1 or _fits(words, PASSAGE_WORDS):
        return [words]
    middle = len(words) // 2
    ends = [
        i
        for i, (before, after) in enumerate(pairwise(words), 1)
        if abs(i - middle) < middle * 0.7 and _ends_clause(before, after)
    ]
    at = min(ends, key=lambda i: abs(i - middle), default=middle)
    return _cut(words[:at]) + _cut(words[at:])


def _ends_clause(word: Word, following: Word) -> bool:
    """In Chinese, a space often stands for a comma."""
    spaced = word.end < following.start and bool(HAN.match(word.text) and HAN.match(following.text))
    return spaced or word.text in _CLAUSE_ENDS


def _merge_runs(words: Passage) -> Passage:
    """A word or phrase that is said again at once: "very very good", "太好了太好了"."""
    while True:
        # With one character standing for each word, a regular expression can find the runs.
        letters: dict[str, str] = {}
        spelt = "".join(letters.setdefault(x.text.casefold(), chr(len(letters))) for x in words)
        runs = list(_REPEAT.finditer(spelt))
        if not runs:
            return words
        for run in reversed(runs):
            start, end, length = *run.span(), len(run[1])
            copies = [words[at : at + length] for at in range(start, end, length)]
            words = [*words[:start], *_merged(copies), *words[end:]]


def _merge_sentences(sentences: list[Passage]) -> list[Passage]:
    """Merge the repeats of a sentence, so that all its copies are left out together."""
    copies: dict[tuple[str, ...], list[Passage]] = {}
    for sentence in sentences:
        copies.setdefault(tuple(word.text.casefold() for word in sentence), []).append(sentence)
    return [_merged(same) for same in copies.values()]


def _merged(copies: list[Passage]) -> Passage:
    return [
        replace(
            first, repeats=(*first.repeats, *(x for word in later for x in (word, *word.repeats)))
        )
        for first, *later in zip(*copies, strict=True)
    ]
