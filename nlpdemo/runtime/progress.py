"""Slow work says how far it has come. Whoever listens may stop it, by raising."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    stage: str  # "waiting", "downloading", "loading", "reading", "training", …
    name: str = ""  # of the model
    fraction: float | None = None


class WrapUp(Exception):
    """Raised by a listener into work at the stage "training": end now, and keep the best so far."""


listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)
_outermost: ContextVar[Progress | None] = ContextVar("outermost", default=None)


def report(progress: Progress) -> None:
    if listen := listener.get():
        listen(progress)


@contextmanager
def reported_as(stage: str) -> Iterator[None]:
    """The listener hears this stage, whichever the work inside reports."""
    listen = listener.get()
    token = listener.set(listen and (lambda progress: listen(replace(progress, stage=stage))))
    try:
        yield
    finally:
        listener.reset(token)


def track(items: Sequence[T], stage: str) -> Iterable[T]:
    return _tracked(items, stage) if listener.get() else items


def _tracked(items: Sequence[T], stage: str) -> Iterator[T]:
    """Inside another tracked loop it repeats that loop's progress, so the bar never jumps back."""
    outer = _outermost.get()
    try:
        for done, item in enumerate(items):
            _outermost.set(now := outer or Progress(stage, fraction=done / len(items)))
            report(now)
            yield item
    finally:
        _outermost.set(outer)
