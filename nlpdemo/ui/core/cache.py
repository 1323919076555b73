"""A class clicks the same example at the same moment. One visitor computes it, and all draw it."""

import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from nlpdemo import settings
from nlpdemo.runtime import progress
from nlpdemo.runtime.memory import model_cache
from nlpdemo.runtime.progress import Progress

Result = TypeVar("Result")

KEPT = 24  # results. The largest, a text's attention, is 5 MB
_PATIENCE = 0.25  # seconds between chances to stop

_finding = threading.Lock()


@dataclass
class _Slot:
    computing: threading.Lock = field(default_factory=threading.Lock)
    results: list[Any] = field(default_factory=list)  # none yet, or the one


def cached(function: Callable[..., Result], *arguments: Hashable) -> Result:
    """`function(*arguments)`, which nobody may then change. A failure is not kept."""
    slot = _slot_of(function, arguments)
    while not slot.computing.acquire(timeout=_PATIENCE):
        progress.report(Progress("reading"))
    try:
        slot.results = slot.results or [function(*arguments)]
    finally:
        slot.computing.release()
    result: Result = slot.results[0]
    return result


def cached_stream(
    function: Callable[..., Iterator[Result]], *arguments: Hashable
) -> Iterator[Result]:
    """Each state of a result that grows. Once someone has had them all, only the last."""
    slot = _slot_of(function, arguments)
    for result in slot.results or function(*arguments):
        yield result
    slot.results = [result]


def _slot_of(function: Callable[..., Any], arguments: Hashable) -> _Slot:
    with _finding:
        return _slot(function, arguments, frozenset(settings.model_variables().items()))


@model_cache(KEPT)
def _slot(*_: Hashable) -> _Slot:
    return _Slot()
