"""The command that a card quotes: all that shaped the model, and nothing of its maker's."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

# Whoever copies the command should decide these for themselves.
_ONE_RUN_ONLY = ("--resume", "--overwrite", "--yes")


def command_line(program: str, argv: Sequence[str], variables: Mapping[str, str]) -> str:
    """`program` is "python -m MODULE". Several processes make larger batches, so they count too."""
    if (processes := os.environ.get("WORLD_SIZE", "1")) != "1":
        program = program.replace("python", f"torchrun --nproc-per-node {processes}", 1)
    settings = [f"{name}={_quote(value)}" for name, value in sorted(variables.items())]
    words = [_quote(word) for word in argv if word not in _ONE_RUN_ONLY]
    return " ".join([*settings, program, *words])


def _quote(word: str) -> str:
    """For a shell. The home folder has the user's name in it, so a variable stands for it."""
    before, home, after = word.partition(f"{Path.home()}{os.sep}")
    if not home or (before and not before.endswith("=")):
        return shlex.quote(word)
    return f'{before and shlex.quote(before)}"$HOME"{shlex.quote(os.sep + after)}'
