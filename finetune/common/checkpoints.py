"""When `Trainer` saves beyond its schedule, and which of its checkpoints can be trusted."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from transformers import TrainerCallback

SAVE_SECONDS = 120.0  # the most work that a kill -9 or a power cut can cost
_COMPLETE = "complete"


class Checkpoints(TrainerCallback):
    """Saves every few minutes, and on Ctrl-C or SIGTERM finishes the step, saves, and stops."""

    def __init__(self) -> None:
        self.signalled = False  # this process
        self.stopping = False  # all of them
        self.saved_at = time.monotonic()

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        caught = (signal.SIGINT, signal.SIGTERM)
        if threading.current_thread() is not threading.main_thread():
            caught = ()  # type: ignore[assignment]
        earlier = {number: signal.signal(number, self._on_signal) for number in caught}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def _on_signal(self, *_: object) -> None:
        # torchrun passes on the Ctrl-C that its processes have already had from the terminal.
        if self.signalled and PartialState().num_processes == 1:
            raise KeyboardInterrupt
        self.signalled = True

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        due = time.monotonic() - self.saved_at > SAVE_SECONDS
        # The processes must save together, so all do if any one is due or was signalled.
        votes = reduce(torch.tensor([due, self.signalled], device=args.device).int(), "sum")
        self.stopping = bool(votes[1])
        control.should_save |= bool(votes.any())

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        PartialState().wait_for_everyone()
        if state.is_world_process_zero:
            (Path(args.output_dir) / f"checkpoint-{state.global_step}" / _COMPLETE).touch()
        PartialState().wait_for_everyone()
        self.saved_at = time.monotonic()
        if self.stopping:
            raise KeyboardInterrupt


def latest(folder: Path) -> str | None:
    """The last checkpoint that was written to its end: a kill can come in the middle of one."""
    complete = [mark.parent for mark in folder.glob(f"checkpoint-*/{_COMPLETE}")]
    last = max(complete, key=lambda path: int(path.name.split("-")[1]), default=None)
    return str(last) if last else None
