"""Cuts a text into the stretches that are marked and those that are not."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from nlpdemo.text.spans import Span
from nlpdemo.topics.summaries.copying import Fragment

Mark = TypeVar("Mark", bound=Span)
SHORTEST_RUN = 3  # words. Where a shorter run stands in the article is mostly chance


def stretches(
    text: str, marks: Iterable[Mark], within: Span | None = None
) -> Iterator[tuple[str, Mark | None]]:
    """Each character comes once, even if marks overlap."""
    done, end = (within.start, within.end) if within else (0, len(text))
    for mark in sorted(marks, key=lambda mark: mark.start):
        start, stop = max(mark.start, done), min(mark.end, end)
        if start < stop:
            yield text[done:start], None
            yield text[start:stop], mark
            done = stop
    yield text[done:end], None


def runs(fragments: Sequence[Fragment]) -> list[Fragment]:
    return [x for x in fragments if x.words >= SHORTEST_RUN]


def new_words(fragments: Sequence[Fragment]) -> list[Fragment]:
    return [x for x in fragments if x.source is None]
