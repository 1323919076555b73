"""Sequences of like length run together, so that little of the work is padding."""

from collections.abc import Sequence


def by_length(lengths: Sequence[int], tokens: int, rows: int | None = None) -> list[list[int]]:
    """Indices, in batches of at most `tokens` tokens with the padding, and at most `rows` rows."""
    batches: list[list[int]] = []
    for i in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(batches[-1]) if batches else 0
        if size in (0, rows) or lengths[i] * (size + 1) > tokens:
            batches.append([])
        batches[-1].append(i)
    return batches
