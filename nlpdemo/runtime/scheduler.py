"""Shares the processor. Networks run one short step at a time, on one thread and all the cores.

A job that has had little time goes before one that has had much, so a sentence never waits for a
whole story or a training run. Steps of one network that are waiting together run as one batch.
"""

import contextvars
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LONG = 1.0  # seconds of processor. Such a job's step lets others go first for as long, at most
BREATH = 0.03  # between two steps of a short job, which a long one must not take for its end
NICENESS = 8
NEW_JOB_AFTER = 0.5  # a thread that has asked for nothing for so long starts afresh


@dataclass(eq=False)
class _Request:
    work: Callable[[Sequence[Any]], Sequence[Any]]
    items: Sequence[Any]
    fits: Callable[[Sequence[Any]], bool]
    due: float
    long: bool
    context: contextvars.Context = field(default_factory=contextvars.copy_context)
    answer: Future[tuple[Sequence[Any], float]] = field(default_factory=Future)


class _Account(threading.local):
    used = waited = last = 0.0


class _Line:
    def __init__(self) -> None:
        self.waiting: list[_Request] = []
        self.short_ran = 0.0  # when a short job's step last ended
        self.changed = threading.Condition()
        self.worker = threading.Thread(target=self._serve, name="networks", daemon=True)

    def join(self, request: _Request) -> None:
        with self.changed:
            if self.worker.ident is None:
                self.worker.start()
            self.waiting.append(request)
            self.changed.notify()

    def _serve(self) -> None:
        give_way()
        while True:
            self._run(batch := self._next_batch())
            if not all(request.long for request in batch):
                self.short_ran = time.perf_counter()
            del batch  # it holds a visitor's text, and the next may be long in coming

    def _next_batch(self) -> list[_Request]:
        with self.changed:
            self.changed.wait_for(lambda: self.waiting)
            due = min(request.due for request in self.waiting)
            self.changed.wait_for(
                lambda: not all(request.long for request in self.waiting),
                timeout=min(self.short_ran + BREATH, due) - time.perf_counter(),
            )
            first, *others = sorted(self.waiting, key=lambda request: request.due)
            batch, items = [first], list(first.items)
            for other in others:
                if other.work == first.work and first.fits([*items, *other.items]):
                    batch.append(other)
                    items += other.items
            self.waiting = [request for request in others if request not in batch]
            return batch

    def _run(self, batch: list[_Request]) -> None:
        first, items = batch[0], [item for request in batch for item in request.items]
        started = time.perf_counter()
        try:
            results = iter(first.context.run(first.work, items))
        except BaseException as error:
            if len(batch) == 1:
                first.answer.set_exception(error)
            else:  # one visitor's failure must not be another's
                for request in batch:
                    self._run([request])
            return
        each = (time.perf_counter() - started) / len(items)
        for request in batch:
            own = [next(results) for _ in request.items]
            request.answer.set_result((own, each * len(own)))


_account, _line = _Account(), _Line()
if hasattr(os, "register_at_fork"):  # ZeroGPU forks, and a fork has none of its parent's threads
    os.register_at_fork(after_in_child=lambda: _Line.__init__(_line))


def batched(
    work: Callable[[Sequence[Item]], Sequence[Result]],
    items: Sequence[Item],
    fits: Callable[[Sequence[Item]], bool],
) -> Sequence[Result]:
    """`work(items)` in its turn, along with others' items for the same work while they all fit."""
    if threading.current_thread() is _line.worker:
        return work(items)
    asked = time.perf_counter()
    if asked - _account.last > NEW_JOB_AFTER:
        _account.used = 0.0
    request = _Request(work, items, fits, asked + min(_account.used, LONG), _account.used > LONG)
    _line.join(request)
    results, seconds = request.answer.result()
    _account.last = time.perf_counter()
    _account.used += seconds
    _account.waited += _account.last - asked - seconds
    return results


def run(work: Callable[[], Result]) -> Result:
    """`work()` in its turn."""
    return batched(lambda _: [work()], [None], lambda _: False)[0]


def give_way() -> None:
    """From now on this thread, and those that it starts, go after the ones that serve the page."""
    if sys.platform == "linux":  # elsewhere, it would slow the whole process
        os.nice(NICENESS)


def clock() -> float:
    """Seconds, not counting those that this thread has spent waiting for others."""
    return time.perf_counter() - _account.waited
