"""Vectors for fixed pairs of words, such as "machine learning", which are not the sum of the two.

Each is estimated from the words around the pair, by the linear map that best gives a single word
its vector from the words around it (the "à la carte" method of Khodak et al. 2018).
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge

from nlpdemo.text.stop_words import is_stop_word
from nlpdemo.topics.vectors.storage import Matrix, unit

MOST_PHRASES = 8000
FEWEST_USES = 30
COMMON = 8000  # both words must be among this many. Rarer pairs are mostly people's names
WINDOW = 6
SAMPLED_USES = 100  # of each word or pair, on average
SMOOTHING = 1e-4  # a neighbour that is a larger share of the text than this counts for less

Ids = NDArray[np.integer]


def fit(text: Ids, words: list[str], vectors: Matrix, joint: str) -> tuple[list[str], Matrix]:
    """`text` has each word's row, and −1 for any other word and between passages."""
    counts = np.bincount(text[text >= 0], minlength=len(words))
    starts, pairs, phrase_of = _collocations(text, words, counts, joint)
    if not pairs:
        return [], vectors[:0]
    weighted = vectors * (SMOOTHING / (SMOOTHING + counts / counts.sum()))[:, None]
    places = np.flatnonzero(text >= 0)
    around_words = _company(text, places, text[places], 1, weighted)
    reliable = counts >= FEWEST_USES
    estimate = Ridge().fit(around_words[reliable], vectors[reliable])
    return pairs, unit(estimate.predict(_company(text, starts, phrase_of, 2, weighted)))


def _collocations(
    text: Ids, words: list[str], counts: Ids, joint: str
) -> tuple[Ids, list[str], Ids]:
    """The pairs of most mutual information: where each use starts, and which pair it is."""
    fit = [len(x) > 1 and x.isalpha() and not is_stop_word(x, True) for x in words[:COMMON]]
    usable = np.array(fit + [False] * (len(words) - len(fit) + 1))[text]
    starts = np.flatnonzero(usable[:-1] & usable[1:])
    keys = text[starts].astype(np.int64) * len(words) + text[starts + 1]
    distinct, uses = np.unique(keys, return_counts=True)
    distinct, uses = distinct[uses >= FEWEST_USES], uses[uses >= FEWEST_USES]
    first, second = np.divmod(distinct, len(words))
    share = uses / counts.sum()
    npmi = np.log(share * counts.sum() ** 2.0 / counts[first] / counts[second]) / -np.log(share)
    known, chosen = set(words), dict[str, int]()
    for i in np.argsort(-npmi):
        name = words[first[i]] + joint + words[second[i]]
        if len(chosen) < MOST_PHRASES and name not in known and npmi[i] > 0:
            chosen.setdefault(name, i)
    order = sorted(chosen, key=chosen.__getitem__)
    kept = distinct[[chosen[name] for name in order]]
    used = np.isin(keys, kept)
    return starts[used], order, kept.searchsorted(keys[used])


def _company(text: Ids, starts: Ids, owners: Ids, length: int, vectors: Matrix) -> Matrix:
    """For each owner, the direction of the words around a sample of its uses."""
    uses = np.bincount(owners, minlength=len(vectors) if length == 1 else 0)
    drawn = np.random.default_rng(0).random(len(owners), np.float32) * uses[owners] < SAMPLED_USES
    offsets = [*range(-WINDOW, 0), *range(length, length + WINDOW)]
    near = text.take(starts[drawn, None] + offsets, mode="wrap")  # (uses, 2 × window)
    rows = np.broadcast_to(owners[drawn, None], near.shape)[near >= 0]
    ones = np.ones(len(rows), np.float32)
    return unit(
        sparse.coo_array((ones, (rows, near[near >= 0])), (len(uses), len(vectors))) @ vectors
    )
