"""Skip-gram with negative sampling, small enough to watch."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime import scheduler
from nlpdemo.runtime.progress import track
from nlpdemo.text.segmentation import terms
from nlpdemo.topics.vectors.space import VectorSpace
from nlpdemo.topics.vectors.storage import Matrix, unit

DIMENSIONS = 16
EPOCHS = 30
WIDEST_WINDOW = 5
MOST_NEGATIVES = 10
MOST_WORDS = 2000  # the commonest; the rest are left out of their sentences
LEARNING_RATE = 0.25  # at first; it falls to nothing
MOST_PAIRS = 40_000  # in an epoch. A larger corpus gives a new sample of its pairs to each
BATCHES = 100  # in an epoch, at most
SEED = 0

Rows = NDArray[np.integer]


@dataclass(frozen=True)
class Run:
    """A training run, with the vectors as they stood before it and after each epoch."""

    words: list[str]  # commonest first
    sentences: list[list[int]]
    pairs: Rows  # (pairs, 4): a word, a neighbour, the word's sentence, and its place there
    negatives: Rows  # (pairs, negatives): those drawn in the first epoch
    history: Matrix  # (epochs + 1, words, dimensions), each of length 1
    losses: list[float]  # the mean for a pair, in each epoch

    def space(self, epoch: int = EPOCHS) -> VectorSpace:
        return VectorSpace(self.words, self._after(epoch))

    def _after(self, epoch: int) -> Matrix:
        vectors: Matrix = self.history[limits.check_integer("epoch", epoch, 0, EPOCHS)]
        return vectors

    def examples(self, sentence: int, centre: int) -> list[tuple[str, list[str]]]:
        """Each neighbour of one word of one sentence, with the negatives first drawn against it."""
        rows = np.flatnonzero((self.pairs[:, 2:] == (sentence, centre)).all(axis=1))
        return [
            (self.words[self.pairs[row, 1]], [self.words[i] for i in self.negatives[row]])
            for row in rows
        ]

    def mean_cosine(self, epoch: int) -> float:
        """Over every two different words. At 1, the vectors have collapsed into one."""
        total, count = self._after(epoch).sum(axis=0), len(self.words)
        return float((total @ total - count) / (count * (count - 1)))


def train(corpus: str, window: int = 2, negatives: int = 5) -> Run:
    """`corpus` has a sentence a line."""
    corpus = limits.check_text(corpus, limits.TOKENIZER_CHARACTERS)
    window = limits.check_integer("window", window, 1, WIDEST_WINDOW)
    negatives = limits.check_integer("negatives", negatives, 0, MOST_NEGATIVES)
    lines = [terms(line) for line in track(corpus.split("\n"), "segmenting")]
    counts = dict(Counter(x for line in lines if line[1:] for x in line).most_common(MOST_WORDS))
    rows = {word: row for row, word in enumerate(counts)}
    sentences = [[rows[word] for word in line if word in rows] for line in lines]
    sentences = [sentence for sentence in sentences if sentence[1:]]
    if len(counts) < 3 or not sentences:
        raise InputError("too_few_words")
    pairs = window_pairs(sentences, window)

    random = np.random.default_rng(SEED)
    noise = np.array(list(counts.values())) ** 0.75  # lifts the rare words a little
    vectors = random.normal(0, 0.001, (len(rows), DIMENSIONS)).astype(np.float32)
    contexts = np.zeros_like(vectors)

    def draw(count: int) -> Rows:
        return random.choice(len(rows), (count, negatives), p=noise / noise.sum()).astype(np.int16)

    def learn(epoch: int) -> float:
        chosen = random.permutation(len(pairs))[:MOST_PAIRS]
        others = np.hstack([pairs[chosen, 1:2], draw(len(chosen)) if epoch else first[chosen]])
        rate = LEARNING_RATE * (1 - epoch / EPOCHS)
        batches = np.array_split(np.arange(len(chosen)), min(BATCHES, len(chosen)))
        loss = sum(step(vectors, contexts, pairs[chosen[i], 0], others[i], rate) for i in batches)
        return loss / len(chosen)

    first, history, losses = draw(len(pairs)), [unit(vectors)], []
    for epoch in track(range(EPOCHS), "learning"):
        losses.append(scheduler.run(partial(learn, epoch)))
        history.append(unit(vectors))
    return Run(list(rows), sentences, pairs, first, np.array(history), losses)


def window_pairs(sentences: list[list[int]], window: int) -> Rows:
    pairs = [
        (word, sentence[near], number, at)
        for number, sentence in enumerate(sentences)
        for at, word in enumerate(sentence)
        for near in range(max(at - window, 0), min(at + window + 1, len(sentence)))
        if near != at
    ]
    return np.array(pairs, np.int32)


def step(vectors: Matrix, contexts: Matrix, centres: Rows, others: Rows, rate: float) -> float:
    """Descend on −ln σ(v·c) − Σ ln σ(−v·n). In `others`, c is first and the negatives follow."""
    v, u = vectors[centres], contexts[others]  # (batch, dimensions), (batch, others, dimensions)
    signs = np.where(np.arange(others.shape[1]) == 0, 1, -1).astype(np.float32)
    losses = np.logaddexp(0, -signs * np.einsum("bd,bod->bo", v, u))  # (batch, others)
    pulls = signs * (1 - np.exp(-losses))  # towards a neighbour, away from a negative
    _move(vectors, centres, rate * np.einsum("bo,bod->bd", pulls, u))
    _move(contexts, others.ravel(), (rate * pulls[:, :, None] * v[:, None]).reshape(-1, v.shape[1]))
    return float(losses.sum())


def _move(matrix: Matrix, rows: Rows, directions: Matrix) -> None:
    """A word that is in the batch many times moves by their mean, or "the" would fly off."""
    rates = (1 / np.bincount(rows)[rows, None]).astype(matrix.dtype)
    cells = rows[:, None] * matrix.shape[1] + np.arange(matrix.shape[1])
    np.add.at(matrix.reshape(-1), cells.ravel(), (rates * directions).ravel())
