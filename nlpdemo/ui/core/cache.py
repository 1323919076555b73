"""A class clicks the same example at the same moment. One visitor computes it, and all draw it."""

import threading
from collections.abc import Callable, Hashable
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
    with _finding:
        slot = _slot(function, arguments, frozenset(settings.model_variables().items()))
    while not slot.computing.acquire(timeout=_PATIENCE):
        progress.report(Progress("reading"))
    try:
        slot.results = slot.results or [function(*arguments)]
    finally:
        slot.computing.release()
    result: Result = slot.results[0]
    return result


@model_cache(KEPT)
def _slot(*_: Hashable) -> _Slot:
    return _Slot()
