"""The memory budget: models stay loaded while they fit, and the least recently used goes first."""

import ctypes
import gc
import platform
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

import psutil

T = TypeVar("T")

WORKING_BYTES = 250_000_000  # left free for the visitors' requests

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8

_model_caches: list[Any] = []


class LruCache:
    """Values with their sizes in bytes. The newest is kept even if it alone is over the budget."""

    def __init__(self, budget: Callable[[], float]) -> None:
        self._budget = budget
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()  # the oldest first
        self._lock = threading.Lock()
        self.bounds_process = False  # the budget is for all its memory, and not these values alone

    def __getitem__(self, key: Hashable) -> Any:
        with self._lock:
            self._items.move_to_end(key)
            return self._items[key][0]

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with self._lock:
            self._items[key] = (value, size)
        while self._drop_oldest(self._excess()):
            _free_models()

    def _excess(self) -> float:
        """A size is an estimate, and weights may be shared, so the process is measured too."""
        with self._lock:
            used = sum(size for _, size in self._items.values())
        if self.bounds_process:
            used = max(used, psutil.Process().memory_info().rss + WORKING_BYTES)
        return used - self._budget()

    def _drop_oldest(self, size: float) -> bool:
        """Whether any had to go, to free so many bytes."""
        with self._lock:
            count = len(self._items)
            while len(self._items) > 1 and size > 0:
                size -= self._items.popitem(last=False)[1][1]
            return len(self._items) < count

    def clear(self) -> None:
        with self._lock:
            self._items.clear()


def model_cache(size: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """An `lru_cache` whose keys or values may hold a model. It is emptied when one is unloaded."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        _model_caches.append(cached := lru_cache(size)(function))
        return cached

    return decorate


def _free_models() -> None:
    for cached in _model_caches:
        cached.cache_clear()
    frozen = gc.get_freeze_count()
    gc.unfreeze()  # a network has reference cycles, and may have been frozen with the rest
    release()
    if frozen:
        gc.freeze()


def release() -> None:
    """Collect garbage, and hand back the many freed pieces that glibc would keep."""
    gc.collect()
    trim()


def trim() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)


def share_one_heap() -> None:
    """glibc would otherwise keep freed memory apart for each thread."""
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)
