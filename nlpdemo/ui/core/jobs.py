"""A tab's work runs on a thread of its own, so that the page can show progress and stop it."""

import contextvars
import queue
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime import progress
from nlpdemo.runtime.progress import Progress
from nlpdemo.ui.core import process

Update = dict[str, Any]  # new values for a tab's outputs and fields, by name
State = TypeVar("State")

TICK_SECONDS = 0.25
FRAME_SECONDS = 0.1  # between two drawings of one job, and a little more for each other job
FRAME_SECONDS_EACH = 0.05

_running: set["Job"] = set()
_turns = contextvars.ContextVar[threading.Semaphore | None]("turns", default=None)


def paced(states: Iterator[State]) -> Iterator[State]:
    """The last, and before it only as many as the page could show. Drawing is not free."""
    held: list[State] = []
    drawn = time.monotonic()
    for state in states:
        held = [state]
        if time.monotonic() - drawn > FRAME_SECONDS / 2:
            yield held.pop()
            drawn = time.monotonic()
    yield from held


@contextmanager
def off_turn() -> Iterator[None]:
    """For a job that only waits, on a clock or on `cores`: others may have its turn meanwhile."""
    if turns := _turns.get():
        turns.release()
    try:
        yield
    finally:
        if turns:
            turns.acquire()


class _Stopped(BaseException):
    """Unwinds the work. No `except Exception` on the way may take it for a failure."""


class Lane:
    """One kind of job on one tab. A few run, some more wait, and the rest are turned away."""

    def __init__(self, at_once: int) -> None:
        self.turns = threading.Semaphore(at_once)
        self.places = threading.Semaphore(limits.WAITING)


class Job:
    def __init__(
        self, work: Callable[[], Iterator[Update]], lane: Lane, replaces: "Job | None" = None
    ) -> None:
        if len(_running) >= limits.JOBS or not lane.places.acquire(blocking=False):
            raise InputError("busy")
        if replaces:
            replaces.wrap_up()
        _running.add(self)
        self.progress = Progress("waiting")
        self.stopped = False
        self.finished = False  # the last of its updates has been taken
        self.error: Exception | None = None
        self._wrapping_up = False
        self._ended = threading.Event()
        self._updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        request = contextvars.copy_context()  # ZeroGPU finds the visitor's quota through it
        threading.Thread(target=request.run, args=[self._run, work, lane], daemon=True).start()

    def stop(self) -> None:
        """Nothing more is drawn, and the work ends when it next reports progress."""
        self.stopped = True

    def wrap_up(self) -> None:
        """For the Stop button. Training ends with its best model so far; other work just stops."""
        if self.progress.stage == "training":
            self._wrapping_up = True
        else:
            self.stop()

    def updates(self) -> Iterator[Update]:
        """All that the work has drawn in each frame, which may be nothing."""
        while not self.finished:
            ended = self._ended.wait(FRAME_SECONDS + FRAME_SECONDS_EACH * (len(_running) - 1))
            self.finished = ended or self.stopped
            update: Update = {}
            while not self._updates.empty():
                update |= self._updates.get()
            yield update

    def _run(self, work: Callable[[], Iterator[Update]], lane: Lane) -> None:
        progress.listener.set(self._hear)
        _turns.set(lane.turns)
        try:
            while not lane.turns.acquire(timeout=TICK_SECONDS):
                self._hear(self.progress)
            try:
                self._hear(Progress("reading"))
                for update in work():
                    if self.stopped:
                        break
                    self._updates.put(update)
            finally:
                lane.turns.release()
        except _Stopped:
            pass
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # their variables may hold a model
            self.error = error
        finally:
            lane.places.release()
            _running.discard(self)
            self._ended.set()
            process.job_ended()

    def _hear(self, latest: Progress) -> None:
        if self.stopped:
            raise _Stopped
        self.progress = latest
        if self._wrapping_up and latest.stage == "training":
            raise progress.WrapUp
