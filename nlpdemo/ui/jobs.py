"""A tab's work runs on a thread of its own, so that the page can show progress and stop it."""

import contextvars
import queue
import threading
from collections.abc import Callable, Iterator
from typing import Any

from nlpdemo import progress
from nlpdemo.progress import Progress

View = dict[str, Any]  # new values for a tab's outputs and fields, by name

TICK_SECONDS = 0.25


class _Stopped(BaseException):
    """Unwinds the work. No `except Exception` on the way may take it for a failure."""


class Job:
    def __init__(self, work: Callable[[], Iterator[View]], turns: threading.Semaphore) -> None:
        self.progress = Progress("waiting")
        self.stopped = False
        self._wrapping_up = False
        self._results: queue.SimpleQueue[View | Exception | None] = queue.SimpleQueue()
        request = contextvars.copy_context()  # ZeroGPU finds the visitor's quota through it
        threading.Thread(target=request.run, args=[self._run, work, turns], daemon=True).start()

    def stop(self) -> None:
        """Nothing more is drawn, and the work ends when it next reports progress."""
        self.stopped = True

    def wrap_up(self) -> None:
        """For the Stop button. Training ends with its best model so far; other work just stops."""
        if self.progress.stage == "training":
            self._wrapping_up = True
        else:
            self.stop()

    def views(self) -> Iterator[View]:
        """What the work has drawn since the last time: nothing, if a tick passed without news."""
        while True:
            last_round = self.stopped  # one more, for what was drawn just before the stop
            try:
                results = [self._results.get(timeout=TICK_SECONDS)]
            except queue.Empty:
                results = []
            while not self._results.empty():
                results.append(self._results.get())
            if results != [None]:
                yield {k: v for r in results if isinstance(r, dict) for k, v in r.items()}
            if results and isinstance(results[-1], Exception):
                raise results[-1]
            if last_round or (results and results[-1] is None):
                return

    def _run(self, work: Callable[[], Iterator[View]], turns: threading.Semaphore) -> None:
        while not turns.acquire(timeout=TICK_SECONDS):
            if self.stopped:
                return
        progress.listener.set(self._hear)
        try:
            self._hear(Progress("reading"))
            for view in work():
                if self.stopped:
                    return
                self._results.put(view)
            self._results.put(None)
        except _Stopped:
            pass
        except Exception as error:
            self._results.put(error)
        finally:
            turns.release()

    def _hear(self, latest: Progress) -> None:
        if self.stopped:
            raise _Stopped
        self.progress = latest
        if self._wrapping_up and latest.stage == "training":
            raise progress.WrapUp
