"""Slow work says how far it has come. Whoever listens may stop it, by raising."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    stage: str  # "downloading", "loading", "reading", "explaining" or "writing"
    name: str = ""  # of the model
    fraction: float | None = None


listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)


def report(progress: Progress) -> None:
    if listen := listener.get():
        listen(progress)


def track(items: Sequence[T], stage: str) -> Iterator[T]:
    for done, item in enumerate(items):
        report(Progress(stage, fraction=done / len(items)))
        yield item
