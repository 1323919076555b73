"""The counts that GloVe is fitted to, and the ratios of them in which it looks for meaning.

"solid" is seen near "ice" far more than near "steam", "gas" the other way round, and "water" near
both. So the ratio P(word | ice) / P(word | steam) picks out just what tells the two apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.folder import COUNTS, read_vocabulary
from nlpdemo.models.packing import pack_counts, unpack_counts
from nlpdemo.text.blocklist import is_blocked
from nlpdemo.text.normalisation import spelling
from nlpdemo.topics.vectors.space import check_word, find

TELLING_COUNT = 15  # a ratio of smaller counts is mostly chance


@dataclass(frozen=True)
class Probe:
    word: str
    # Beside each of the two words. A count too small to be kept is given as the most it could be.
    counts: tuple[int, int]
    exact: tuple[bool, bool]
    probabilities: tuple[float, float]

    @property
    def ratio(self) -> float:
        return self.probabilities[0] / self.probabilities[1]


class Cooccurrences:
    """For the commonest words, how often each was within `window` words of each other."""

    def __init__(self, folder: Path) -> None:
        if not (folder / COUNTS).is_file():
            raise ModelError("no_working", kind="GloVe")
        with np.load(folder / COUNTS) as file:
            self.totals, self.window, self.least = file["totals"], *map(int, file["rule"])
            starts = file["starts"]
            steps = np.split(unpack_counts(file["steps"]), starts[1:-1])
            columns = np.concatenate([row.cumsum(dtype=np.int32) for row in steps])
            shape = (len(self.totals),) * 2
            self.upper = sparse.csr_array((unpack_counts(file["counts"]), columns, starts), shape)
        self.words = read_vocabulary(folder)[: len(self.totals)]
        self.rows = {word: row for row, word in enumerate(self.words)}
        self.parameters = 2 * self.upper.nnz

    def known(self, word: str) -> str:
        typed = check_word(word)
        if (spelt := spelling(typed).strip()) not in self.rows:
            raise InputError("uncounted_word", word=typed, size=len(self.words))
        return spelt

    def probes(self, first: str, second: str, words: Sequence[str]) -> list[Probe]:
        rows = [self.rows[self.known(word)] for word in (first, second)]
        counts = np.array([self._beside(row) for row in rows])  # (2, words)
        found = []
        for word in dict.fromkeys(map(self.known, words)):
            kept = counts[:, self.rows[word]]
            most = np.where(kept, kept, max(self.least - 1, 1))
            shares = tuple((most / self.totals[rows]).tolist())
            found.append(Probe(word, tuple(most.tolist()), tuple((kept > 0).tolist()), shares))
        return found

    def telling(self, first: str, second: str, top: int) -> list[str]:
        """The words that most favour the first over the second."""
        rows = [self.rows[self.known(word)] for word in (first, second)]
        near, other = map(self._beside, rows)
        ratios = near / self.totals[rows[0]] * self.totals[rows[1]] / np.maximum(other, self.least)
        ratios[near < TELLING_COUNT] = ratios[rows] = 0
        best = [self.words[row] for row in np.argsort(-ratios)[: 2 * top] if ratios[row] > 1]
        return [word for word in best if word.isalpha() and not is_blocked(word)][:top]

    def _beside(self, row: int) -> NDArray[np.int32]:
        """The table is symmetric, so only the half above its diagonal is kept."""
        counts: NDArray[np.int32] = self.upper[[row]].toarray()[0]
        counts[:row] = self.upper[:row, [row]].toarray()[:, 0]
        return counts


def counts_for(words: Sequence[str]) -> Cooccurrences:
    """Those of these words' language."""
    return store.load(find(words, "glove"), Cooccurrences)


def write_counts(
    folder: Path, counts: sparse.csr_array, words: int, window: int, least: int
) -> None:
    """The first `words` rows and columns. Steps between columns compress better than columns."""
    upper = sparse.triu(counts[:words, :words], format="csr")
    upper.data[upper.data < least] = 0
    upper.eliminate_zeros()
    upper.sort_indices()
    steps = [np.diff(row, prepend=0) for row in np.split(upper.indices, upper.indptr[1:-1])]
    np.savez_compressed(
        folder / COUNTS,
        starts=upper.indptr,
        steps=pack_counts(np.concatenate(steps)),
        counts=pack_counts(upper.data),
        totals=counts[:words].sum(axis=1),
        rule=[window, least],
    )
