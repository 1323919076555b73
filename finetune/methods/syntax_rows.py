"""Which sentences the segmenter and the parsers learn from, and in what form."""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from finetune.common import training
from nlpdemo.data.examples import Sentence
from nlpdemo.sequence import bmes
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

SPACED_SHARE = 0.15
CLAUSE_ENDS = ("，", "；", "：")
LONGEST_JOINED = 30  # words


def as_the_app_reads(row: Sentence, language: str) -> tuple[str, list[bmes.Unit], list[Span]]:
    """The normalised text, its units, and the treebank's words as places in that text."""
    text, words = row.as_written(language)
    clean = normalise(text)
    return clean.text, bmes.units(clean.text), clean.find_all(words)


def units_of(words: Sequence[Span], units: Sequence[Span]) -> list[range]:
    """Those that each word touches. "alot" is one unit, which two words may share."""
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    return [range(bisect_right(ends, x.start), bisect_left(starts, x.end)) for x in words]


def most_novel(rows: Sequence[Sentence], characters: int, seed: int) -> list[Sentence]:
    """Sentences with rare words teach a segmenter most for their length."""
    frequency = Counter(word for row in rows for word in row.words)
    lengths = [sum(map(len, row.words)) + 2 for row in rows]
    weights = [
        (sum(frequency[word] ** -0.5 for word in row.words) / length) ** 2
        for row, length in zip(rows, lengths, strict=True)
    ]
    return [rows[i] for i in training.choose(lengths, weights, characters, seed)]


def some_with_spaces(rows: Sequence[Sentence], seed: int) -> list[Sentence]:
    """A tree's words are often pasted as they stand: "It does n't , though ." """
    draw = random.Random(seed)
    return [replace(x, joined=frozenset()) if draw.random() < SPACED_SHARE else x for x in rows]


def clauses_joined(rows: Sequence[Sentence]) -> list[Sentence]:
    """A tree that stops at a comma is one clause. Visitors type sentences, so the next joins it."""
    found: list[Sentence] = []
    for row in rows:
        last = found[-1] if found else None
        if last and last.words[-1] in CLAUSE_ENDS and len(last.words + row.words) <= LONGEST_JOINED:
            shift = len(last.words)
            phrases = tuple((label, a + shift, b + shift) for label, a, b in row.phrases)
            joined = last.joined | {i + shift for i in row.joined}
            found[-1] = Sentence(
                last.words + row.words, last.tags + row.tags, joined, phrases=last.phrases + phrases
            )
        else:
            found.append(row)
    return found
