"""Precision, recall and F1 of what a model finds: words, entities, arcs or phrases."""

from collections import Counter
from collections.abc import Hashable, Iterable


class F1:
    """Counts are summed over all the sentences before any division, which is micro-averaging."""

    def __init__(self) -> None:
        self.right = self.wanted = self.found = 0

    def add(self, wanted: Iterable[Hashable], found: Iterable[Hashable]) -> None:
        theirs, ours = Counter(wanted), Counter(found)
        self.right += (theirs & ours).total()
        self.wanted, self.found = self.wanted + theirs.total(), self.found + ours.total()

    @property
    def precision(self) -> float:
        return round(self.right / max(self.found, 1), 4)

    @property
    def recall(self) -> float:
        return round(self.right / max(self.wanted, 1), 4)

    @property
    def value(self) -> float:
        return round(2 * self.right / max(self.wanted + self.found, 1), 4)
