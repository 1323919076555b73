"""A text longer than a model can see is read in windows."""

import math


def windows(length: int, size: int, overlap: int = 0) -> list[range]:
    """The fewest ranges of at most `size` that cover `length`, all of about the same size."""
    count = max(math.ceil((length - overlap) / (size - overlap)), 1)
    starts = [i * (length - overlap) // count for i in range(count)]
    ends = [start + overlap for start in starts[1:]] + [length]
    return [range(start, end) for start, end in zip(starts, ends, strict=True)]
