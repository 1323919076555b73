"""GloVe: count which words come near which, then fit vectors whose dot products are the logs."""

import argparse
import warnings
from collections import Counter
from pathlib import Path
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor
from tqdm import tqdm

from nlpdemo.topics.vectors.storage import Matrix

WINDOW = 8  # words to each side
FULL_WEIGHT = 100  # a pair that was seen less often than this counts for less
PARTS = 16  # of the table, one for each step of an epoch
LEARNING_RATE = 0.04
PENALTY = 1.5  # on a vector's squared length
STRETCH = 4_000_000  # words that are counted at once


def word_counts(corpus: Path) -> Counter[str]:
    with corpus.open(encoding="utf-8") as lines:
        return Counter(word for line in lines for word in line.split())


def numbered(corpus: Path, words: list[str]) -> NDArray[np.int32]:
    """Each word's row, or −1 if it has none. A window's worth of −1 ends each passage."""
    rows, gap = {word: row for row, word in enumerate(words)}, [-1] * WINDOW
    with corpus.open(encoding="utf-8") as lines:
        ids = (x for line in lines for x in [rows.get(word, -1) for word in line.split()] + gap)
        return np.fromiter(ids, np.int32)


def cooccurrences(text: NDArray[np.int32], size: int) -> sparse.csr_array:
    """X[i, j]: how often word j was within WINDOW words of word i, in the same passage."""
    after, gap = sparse.csr_array((size, size), dtype=np.int32), [-1] * WINDOW
    for start in tqdm(range(0, len(text), STRETCH), "Counting"):
        windows = np.lib.stride_tricks.sliding_window_view(
            np.append(text[start : start + STRETCH + WINDOW], gap), WINDOW + 1
        )[:STRETCH]
        pairs = (windows[:, :1].astype(np.int64) * size + windows[:, 1:])[
            (windows[:, :1] >= 0) & (windows[:, 1:] >= 0)
        ]
        cells, counts = np.unique(pairs, return_counts=True)
        after += sparse.csr_array((counts.astype(np.int32), np.divmod(cells, size)), after.shape)
    return after + after.T


def fit(counts: sparse.csr_array, args: argparse.Namespace) -> tuple[Matrix, list[list[float]]]:
    """Minimise Σ f(X) (wᵢ·cⱼ + bᵢ + bⱼ − ln X)² over the pairs that were ever seen together.

    Returns each word's two vectors added together, and each epoch's mean loss.
    """
    generator, size = torch.Generator().manual_seed(args.seed), counts.shape[0]
    table = counts.tocoo()
    part_of = np.random.default_rng(args.seed).integers(PARTS, size=table.nnz, dtype=np.int8)
    chosen = (part_of == part for part in range(PARTS))
    parts = [
        sparse.csr_array((table.data[x], (table.row[x], table.col[x])), table.shape, np.float32)
        for x in chosen
        if x.any()
    ]
    # A word's row is its vector, its bias and a 1. A context's is its vector, a 1 and its bias.
    words, contexts = torch.randn(2, size, args.dimensions + 2, generator=generator) * 0.03
    optimiser = torch.optim.Adam([words, contexts], LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, args.epochs * len(parts))
    losses = []
    for epoch in tqdm(range(1, args.epochs + 1), "Epochs"):
        total = 0.0
        for part in parts:
            words[:, -1], contexts[:, -2] = 1, 1
            total += _gradients(part, words, contexts)
            for side in (words, contexts):  # a rare word has too few pairs to fix its vector
                cast(Tensor, side.grad)[:, :-2] += PENALTY / len(parts) * side[:, :-2]
            optimiser.step()
            schedule.step()
        losses.append([epoch, round(total / sum(part.nnz for part in parts), 5)])
    return (words + contexts)[:, :-2].numpy(), losses


def _gradients(part: sparse.csr_array, words: Tensor, contexts: Tensor) -> float:
    """Sets both gradients, and returns the loss. Only the cells that have a count are computed."""
    seen = torch.from_numpy(part.data)
    with warnings.catch_warnings(action="ignore"):  # torch calls its sparse tensors a beta
        cells = torch.sparse_csr_tensor(part.indptr, part.indices, seen, part.shape)
        errors = torch.sparse.sampled_addmm(cells, words, contexts.T, beta=0).values() - seen.log()
    weighted = (seen / FULL_WEIGHT).clamp(max=1) ** 0.75 * errors
    slopes = sparse.csr_array((weighted.numpy(), part.indices, part.indptr), part.shape)
    words.grad = torch.from_numpy(slopes @ contexts.numpy())
    contexts.grad = torch.from_numpy(slopes.T @ words.numpy())
    return float(weighted @ errors)
