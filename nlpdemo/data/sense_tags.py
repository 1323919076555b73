"""Sentences whose words are tagged with WordNet's senses, as JSON Lines."""

import json
import re
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.leakage import fingerprint
from nlpdemo.errors import InputError
from nlpdemo.text.spans import Span

_NO_SPACE_BEFORE = re.compile(r"n't|'(?:s|d|m|ll|re|ve)|[,.;:!?)]")


@dataclass(frozen=True)
class Target(Span):
    keys: tuple[str, ...]  # any of these sense keys is right


@dataclass(frozen=True)
class SenseTagged:
    text: str
    targets: tuple[Target, ...]

    @property
    def marks(self) -> set[str]:
        return {fingerprint(self.text)}


def read_sense_tags(path: Path) -> list[SenseTagged]:
    """A line has `tokens`, and `targets` that each have an `index` into them and `senses`."""
    rows = []
    for number, line in enumerate(files.read_text(path).split("\n"), 1):
        try:
            rows += [_as_typed(json.loads(line))] if line.strip() else []
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError("bad_sense_line", name=path.name, line=number) from None
    return rows


def _as_typed(row: Any) -> SenseTagged:
    text, words = "", list[tuple[str, int, int]]()
    for token in row["tokens"]:
        word = re.sub("``|''", '"', token).replace("_", " ")
        text += "" if not text or _NO_SPACE_BEFORE.fullmatch(word) else " "
        words.append((word, len(text), len(text := text + word)))
    if not all(isinstance(x["senses"], list) and x["index"] >= 0 for x in row["targets"]):
        raise ValueError
    targets = (Target(*words[index(x["index"])], tuple(x["senses"])) for x in row["targets"])
    return SenseTagged(text, tuple(targets))
