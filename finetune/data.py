"""A name or a file becomes train, validation and test rows, with no held-out text in train."""

import os
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from finetune import everyday, hub_data
from finetune.formats import Review, Sentence, fingerprint, read_conll, read_reviews
from finetune.registry import EVERYDAY, REGISTRY
from nlpdemo.errors import InputError
from nlpdemo.text.files import read_text

Row = TypeVar("Row", Review, Sentence)
T = TypeVar("T")

SPLIT_SEED = 42  # not --seed: every run must be scored on the same rows
MOST_HELD_OUT = 2000


@dataclass(frozen=True)
class Splits(Generic[Row]):
    name: str
    train: list[Row]
    validation: list[Row]
    test: list[Row]
    test_split: str = "test"  # what the source calls the rows in `test`


def reviews(sources: Sequence[str]) -> list[Splits[Review]]:
    return _without_overlap([_splits(s, read_reviews, _fetch_reviews) for s in sources])


def sentences(sources: Sequence[str]) -> list[Splits[Sentence]]:
    return _without_overlap([_splits(s, read_conll, hub_data.sentences) for s in sources])


def passages(sources: Sequence[str]) -> list[str]:
    """Running text. Review sets give only their training rows, as classifiers start from it."""
    review_sets = [s for s in sources if s in REGISTRY and not REGISTRY[s].articles]
    lines: list[str] = []
    for source in (s for s in sources if s not in review_sets):
        path = _locate(source)
        if path is None:
            lines += hub_data.paragraphs(source)
            continue
        for file in sorted(path.glob("*.txt*")) if path.is_dir() else [path]:
            lines += read_text(file).split("\n")
    lines += [row.text for splits in reviews(review_sets) for row in splits.train]
    return [line for line in lines if line.strip()]


def benchmark_lines(name: str) -> list[list[str]] | None:
    """The fields of each line of an analogy or word-pair set; None if there is no local copy."""
    root = os.environ.get("NLPDEMO_DATA_DIR")
    if not root or not (folder := Path(root) / name).is_dir():
        return None
    lines = read_text(min(folder.glob("test.*"))).lower().split("\n")
    return [line.split() for line in lines if line.strip() and line[0] not in ":#"]


def sample(rows: list[T], most: int | None, seed: int) -> list[T]:
    return rows if most is None or most >= len(rows) else random.Random(seed).sample(rows, most)


def _locate(source: str) -> Path | None:
    """Where a source is on disk; None for a registry name that has to be fetched."""
    if source in EVERYDAY.values():
        return None
    if source not in REGISTRY:
        if not Path(source).exists():
            raise InputError("unknown_data", name=source, names=", ".join(REGISTRY))
        return Path(source)
    root = os.environ.get("NLPDEMO_DATA_DIR")
    if root and not (Path(root) / source).is_dir():
        raise InputError("not_in_data_dir", name=source, folder=root)
    return Path(root) / source if root else None


def _fetch_reviews(name: str) -> dict[str, list[Review]]:
    return everyday.splits(name[-2:]) if name in EVERYDAY.values() else hub_data.reviews(name)


def _splits(
    source: str,
    read: Callable[[Path], list[Row]],
    download: Callable[[str], dict[str, list[Row]]],
) -> Splits[Row]:
    path = _locate(source)
    if path is None:
        parts = download(source)
    elif path.is_dir():
        names = ("train", "validation", "test")
        parts = {name: read(file) for name in names for file in path.glob(f"{name}.*")}
    else:
        parts = {"train": read(path)}
    test_split = REGISTRY[source].test_split if source in REGISTRY else "test"
    train, test = parts.get("train", []), parts.pop(test_split, [])
    validation = parts.get("validation", [])
    held_out = min(len(train) // 10, MOST_HELD_OUT)
    if not test:
        train, test = _hold_out(train, held_out)
    if source in REGISTRY and REGISTRY[source].nested_phrases:
        train, validation = _hold_out_long_rows(train, held_out // 5)
    elif not validation:
        train, validation = _hold_out(train, held_out)
    if not (train and validation and test):
        raise InputError("too_few_rows", name=source)
    return Splits(Path(source).name, train, validation, test, test_split)


def _hold_out(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    """Set about `count` rows aside. Copies of a text all land on the same side."""
    held = {fingerprint(row.text) for row in sample(rows, count, SPLIT_SEED)}
    sides: tuple[list[Row], list[Row]] = ([], [])
    for row in rows:
        sides[fingerprint(row.text) in held].append(row)
    return sides


def _hold_out_long_rows(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    """Where rows are nested phrases, a held-out row must take its phrases out of train."""

    def runs(row: Row, size: int) -> set[tuple[str, ...]]:
        words = row.text.split()
        return {tuple(words[i : i + size]) for i in range(len(words) - size + 1)}

    held = sample([row for row in rows if len(row.text.split()) >= 15], count, SPLIT_SEED)
    taken = {run for row in held for size in range(2, 6) for run in runs(row, size)}
    return [row for row in rows if not runs(row, min(len(row.text.split()), 5)) & taken], held


def _without_overlap(sets: list[Splits[Row]]) -> list[Splits[Row]]:
    """Across all the sets: no test text in validation, no held-out text or repeat in train."""
    tested = {mark for splits in sets for row in splits.test for mark in row.marks}
    held_out = tested | {mark for splits in sets for row in splits.validation for mark in row.marks}
    seen: set[str] = set()
    cleaned = []
    for splits in sets:
        train = []
        for row in splits.train:
            if held_out.isdisjoint(row.marks) and (key := fingerprint(row.text)) not in seen:
                seen.add(key)
                train.append(row)
        validation = [row for row in splits.validation if tested.isdisjoint(row.marks)]
        if not validation:
            raise InputError("too_few_rows", name=splits.name)
        cleaned.append(replace(splits, train=train, validation=validation))
    return cleaned
