"""A name or a file becomes train, validation and test rows, with no held-out text in train."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Generic, TypeVar

from finetune import everyday
from finetune.defaults import EVERYDAY
from finetune.formats import Review, Sentence, from_columns, read_conll
from nlpdemo import settings
from nlpdemo.classification.protocol import POLAR
from nlpdemo.corpora import hub, sources
from nlpdemo.corpora.registry import REGISTRY
from nlpdemo.corpora.sources import Selection
from nlpdemo.corpora.splits import SEED, fingerprint, stratified
from nlpdemo.errors import InputError
from nlpdemo.text import files
from nlpdemo.text.grids import SUFFIXES
from nlpdemo.text.language import LANGUAGES, detect_among
from nlpdemo.text.tables import one_spelling, read_table

Row = TypeVar("Row", Review, Sentence)
T = TypeVar("T")

HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 2000
FOUND = Selection()  # the columns are found by their names

_NOT_PROSE = re.compile(r"[\d（）()·《》、]|(?<=[^\x00-\x7f])[A-Za-z]+")

# A source whose labels are just one of these pairs is about sentiment, and can join other such.
_POLAR_PAIRS = [POLAR, ("0", "1"), ("-1", "1"), ("neg", "pos"), ("负面", "正面"), ("差评", "好评")]


@dataclass(frozen=True)
class Splits(Generic[Row]):
    name: str
    train: list[Row]
    validation: list[Row]
    test: list[Row]
    test_split: str = "test"  # what the source calls the rows in `test`


def reviews(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Review]]:
    read = {name: _review_parts(name, selection) for name in names}
    every_part = [rows for parts in read.values() for rows in parts.values()]
    labels = iter(one_spelling([row.label for rows in every_part for row in rows]))  # across files
    for rows in every_part:
        rows[:] = [Review(row.text, next(labels)) for row in rows]
    sets = [_splits(name, parts, lambda row: row.label) for name, parts in read.items()]
    return _without_overlap(sets)


def sentences(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Sentence]]:
    sets = [_splits(name, _sentence_parts(name, selection), lambda _: "") for name in names]
    return _without_overlap(sets)


def passages(names: Sequence[str], selection: Selection = FOUND) -> list[str]:
    """Running text. Labelled sets give only their training rows, as classifiers start from it."""
    lines = [line for name in names if not _is_labelled(name) for line in _lines(name, selection)]
    return lines + [row.text for s in reviews(list(filter(_is_labelled, names))) for row in s.train]


def prose(names: Sequence[str], selection: Selection, most: int) -> list[Splits[Review]]:
    """Running text with parts held out, as rows with no label. `most` characters of each source."""
    sets = []
    for name in names:
        if _is_labelled(name):
            sets.append(_splits(name, _review_parts(name, selection), lambda row: row.label))
            continue
        lines = _lines(name, selection)
        if name in REGISTRY and REGISTRY[name].articles:  # an encyclopedia, with its lists of names
            lines = [line for line in lines if len(_NOT_PROSE.findall(line)) < len(line) / 25 - 1]
        if (length := sum(map(len, lines))) > most:
            print(
                f"{short_name(name)}: using {most:,} of {length:,} characters (--max-characters)."
            )
        totals = accumulate(map(len, lines))
        rows = [Review(x, "") for x, total in zip(lines, totals, strict=True) if total <= most]
        sets.append(_splits(name, {"train": rows}, lambda _: ""))
    return _without_overlap(sets)


def _is_labelled(name: str) -> bool:
    return name in REGISTRY and REGISTRY[name].kind == "labelled"


def _lines(name: str, selection: Selection) -> list[str]:
    if (path := sources.locate(name, "prose", "labelled")) is None:
        return [line for line in hub.paragraphs(name, selection) if line.strip()]
    column = next(iter(REGISTRY[name].columns), None) if name in REGISTRY else selection.text
    found = (
        sorted(path.glob("*.txt*")) or sources.split_files(path).values()
        if path.is_dir()
        else [path]
    )
    lines: list[str] = []
    for file in found:
        if files.kind(file) in set(SUFFIXES) - {".txt"}:
            lines += read_table(file, column, labelled=False).texts
        else:
            lines += files.read_text(file).split("\n")
    return [line for line in lines if line.strip()]


def labels(sets: Sequence[Splits[Review]]) -> list[str]:
    """The classes to choose among. Each must have rows to learn from."""
    known = sorted({row.label for splits in sets for row in splits.train})
    if len(known) == 1:
        raise InputError("one_class", label=known[0])
    for splits in sets:
        for label in {row.label for row in splits.validation + splits.test}.difference(known):
            raise InputError("untrained_class", name=splits.name, label=label)
    return known


def introduce(sets: Sequence[Splits[Row]], language: str) -> None:
    """Show what was read, since a file can be misunderstood in ways that only its owner sees."""
    for splits in sets:
        check_language([row.text for row in splits.train], language, splits.name)
        sizes = (len(part) for part in (splits.train, splits.validation, splits.test))
        print(
            "{}: {:,} rows to train on, {:,} to validate, {:,} to test.".format(splits.name, *sizes)
        )
        print(f"  For example: {str(splits.validation[0])[:300]}")


def check_language(texts: list[str], language: str, name: str) -> None:
    if (found := detect_among(texts)) in LANGUAGES and found != language:
        raise InputError("wrong_data_language", name=name, found=found, language=language)


def benchmark_lines(name: str) -> list[list[str]] | None:
    """The fields of each line of an analogy or word-pair set; None if there is no local copy."""
    root = settings.data_folder()
    if not root or not (root / name).is_dir():
        return None
    lines = files.read_text(min((root / name).glob("test.*"))).lower().split("\n")
    return [line.split() for line in lines if line.strip() and line[0] not in ":#"]


def sample(rows: list[T], most: int | None, seed: int) -> list[T]:
    return rows if most is None or most >= len(rows) else random.Random(seed).sample(rows, most)


def short_name(source: str) -> str:
    """What a card and the page call a source: never the folders above a file."""
    return Path(source).resolve().name if Path(source).exists() else source


def _review_parts(name: str, selection: Selection) -> dict[str, list[Review]]:
    if name in EVERYDAY.values():
        return everyday.splits(name[-2:])
    tables = sources.tables(name, selection)
    found = {label.lower() for table in tables.values() for label in table.labels}
    pair = next((pair for pair in _POLAR_PAIRS if set(pair) == found), ())
    polar = dict(zip(pair, POLAR, strict=False))
    for table in tables.values():
        if name not in REGISTRY:
            counts = Counter(table.labels).most_common(20)
            print(
                f"{table.name}: texts and labels from the columns {table.columns}: {dict(counts)}"
            )
        if table.skipped:
            count, first = len(table.skipped), table.skipped[0]
            print(f"{table.name}: skipped {count:,} rows with no text or label, from line {first}.")
    return {
        split: [
            Review(text, polar.get(label.lower(), label))
            for text, label in zip(table.texts, table.labels, strict=True)
        ]
        for split, table in tables.items()
    }


def _sentence_parts(name: str, selection: Selection) -> dict[str, list[Sentence]]:
    if (path := sources.locate(name, "tagged")) is None:
        return {k: from_columns(rows, name) for k, rows in hub.tagged(name, selection).items()}
    return {split: read_conll(file) for split, file in sources.split_files(path).items()}


def _splits(source: str, parts: dict[str, list[Row]], stratum: Callable[[Row], str]) -> Splits[Row]:
    """A split that the source lacks is cut from train, the same way whatever the run's seed."""
    known = REGISTRY.get(source)
    test_split = known.test_split if known else "test"
    parts["test"] = parts.pop(test_split, [])
    train = parts.get("train", [])
    if len({fingerprint(row.text) for row in train}) < 3:
        raise InputError("too_few_rows", name=short_name(source))
    share = min(HELD_OUT_SHARE, MOST_HELD_OUT / len(train))
    if known and known.nested_phrases:
        train, parts["validation"] = _hold_out_long_rows(train, round(share * len(train)) // 5)
    missing: list[str] = [split for split in ("validation", "test") if not parts.get(split)]
    if missing:
        texts, strata = [row.text for row in train], [stratum(row) for row in train]
        cuts = stratified(texts, strata, [share] * len(missing))
        for split, rows in zip(["train", *missing], cuts, strict=True):
            parts[split] = [train[i] for i in sorted(rows)]
        train = parts["train"]
    return Splits(short_name(source), train, parts["validation"], parts["test"], test_split)


def _hold_out_long_rows(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    """Where rows are nested phrases, a held-out row must take its phrases out of train."""

    def runs(row: Row, size: int) -> set[tuple[str, ...]]:
        words = row.text.split()
        return {tuple(words[i : i + size]) for i in range(len(words) - size + 1)}

    held = sample([row for row in rows if len(row.text.split()) >= 15], count, SEED)
    taken = {run for row in held for size in range(2, 6) for run in runs(row, size)}
    return [row for row in rows if not runs(row, min(len(row.text.split()), 5)) & taken], held


def _without_overlap(sets: list[Splits[Row]]) -> list[Splits[Row]]:
    """Across all the sets: no test text in validation, no held-out text or repeat in train."""
    distinct = {fingerprint(row.text): row.marks for splits in sets for row in splits.train}
    uses = Counter(mark for marks in distinct.values() for mark in marks)
    # An opening that many texts have is a form's own wording, and no sign of a copy.
    wording = {mark for mark, count in uses.items() if count > max(len(distinct) / 100, 5)}

    def marks(rows: list[Row]) -> set[str]:
        return {m for r in rows for m in (r.marks - wording) | {fingerprint(r.text)}}

    tested = marks([row for splits in sets for row in splits.test])
    held_out = tested | marks([row for splits in sets for row in splits.validation])
    seen: set[str] = set()
    cleaned = []
    for splits in sets:
        train = []
        for row in splits.train:
            if held_out.isdisjoint(marks([row])) and (key := fingerprint(row.text)) not in seen:
                seen.add(key)
                train.append(row)
        validation = [row for row in splits.validation if tested.isdisjoint(marks([row]))]
        if not validation or not seen:
            raise InputError("too_few_rows", name=splits.name)
        cleaned.append(replace(splits, train=train, validation=validation))
    return cleaned
