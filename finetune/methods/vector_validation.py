"""How word vectors are chosen: on word pairs and analogies that the test sets do not have."""

from itertools import permutations

import numpy as np
from scipy.stats import spearmanr

from finetune import everyday
from finetune.common import data
from finetune.common.defaults import (
    TEST_ANALOGIES,
    TEST_PAIRS,
    VALIDATION_ANALOGIES,
    VALIDATION_PAIRS,
)
from nlpdemo.topics.vectors.storage import Matrix

FEWEST = 20  # pairs or questions for a score to mean anything

Lines = list[list[str]]


def pairs(language: str) -> Lines:
    return _untested(VALIDATION_PAIRS[language], TEST_PAIRS[language], 2)


def analogies(language: str) -> Lines:
    """English has no second public set, so its questions are made of model-written pairs."""
    if name := VALIDATION_ANALOGIES.get(language):
        return _untested(name, TEST_ANALOGIES[language], 4)
    tested = {frozenset(x[:2]) for x in data.benchmark_lines(TEST_ANALOGIES[language]) or []}
    return [
        [*first, *second]
        for pairs in everyday.relations()
        for first, second in permutations([x for x in pairs if frozenset(x) not in tested], 2)
    ]


def _untested(name: str, test: str, words: int) -> Lines:
    tested = {frozenset(line[:words]) for line in data.benchmark_lines(test) or []}
    return [x for x in data.benchmark_lines(name) or [] if frozenset(x[:words]) not in tested]


def agreement(words: list[str], vectors: Matrix, pairs: Lines) -> float | None:
    """Spearman's ρ between cosines and people's ratings; None if too few pairs are known."""
    row = {word: i for i, word in enumerate(words)}
    known = [(row[a], row[b], float(rating)) for a, b, rating in pairs if a in row and b in row]
    if len(known) < FEWEST:
        return None
    cosines = [vectors[a] @ vectors[b] for a, b, _ in known]
    return round(float(spearmanr(cosines, [rating for *_, rating in known]).statistic), 4)


def accuracy(words: list[str], vectors: Matrix, questions: Lines) -> float | None:
    """The share of analogies whose answer is nearest to b − a + c; None if too few are known."""
    row = {word: i for i, word in enumerate(words)}
    known = np.array([[row[x] for x in line] for line in questions if set(line) <= row.keys()])
    if len(known) < FEWEST:
        return None
    right = 0
    for part in np.array_split(known, len(known) // 500 + 1):
        a, b, c, answer = part.T
        cosines = (vectors[b] - vectors[a] + vectors[c]) @ vectors.T  # (questions, words)
        np.put_along_axis(cosines, part[:, :3], -np.inf, axis=1)
        right += int((cosines.argmax(axis=1) == answer).sum())
    return round(right / len(known), 4)
