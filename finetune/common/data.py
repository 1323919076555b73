"""What `--data` names, read as the rows that each script learns from."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from finetune import everyday
from finetune.common.defaults import EVERYDAY
from finetune.common.splits import Row, Splits, short_name, three_ways, without_overlap
from nlpdemo import settings
from nlpdemo.data import files, hub, sources
from nlpdemo.data.annotations import read_annotations
from nlpdemo.data.conll import from_columns, read_conll
from nlpdemo.data.conllu import read_conllu
from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables import skips
from nlpdemo.data.tables.grids import SUFFIXES
from nlpdemo.data.tables.labels import one_spelling
from nlpdemo.data.tables.table import Table, read_table
from nlpdemo.errors import InputError
from nlpdemo.text.language import LANGUAGES, detect_among
from nlpdemo.topics.classification.protocol import POLAR

FOUND = Selection()  # the columns are found by their names

_NOT_PROSE = re.compile(r"[\d（）()·《》、]|(?<=[^\x00-\x7f])[A-Za-z]+")

# A source whose labels are just one of these pairs is about sentiment, and can join other such.
_POLAR_PAIRS = [POLAR, ("0", "1"), ("-1", "1"), ("neg", "pos"), ("负面", "正面"), ("差评", "好评")]


def reviews(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Review]]:
    read = {name: _review_parts(name, selection) for name in names}
    every_part = [rows for parts in read.values() for rows in parts.values()]
    labels = iter(one_spelling([row.label for rows in every_part for row in rows]))  # across files
    for rows in every_part:
        rows[:] = [Review(row.text, next(labels)) for row in rows]
    sets = [three_ways(name, parts, lambda row: row.label) for name, parts in read.items()]
    return without_overlap(sets)


def sentences(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Sentence]]:
    sets = [three_ways(name, _sentence_parts(name, selection), lambda _: "") for name in names]
    return without_overlap(sets)


def treebanks(names: Sequence[str]) -> list[Splits[Sentence]]:
    return without_overlap([three_ways(name, treebank_parts(name), lambda _: "") for name in names])


def treebank_parts(name: str) -> dict[str, list[Sentence]]:
    if (path := sources.locate(name, "treebank")) is None:
        raise InputError("not_on_hub" if name in REGISTRY else "not_conllu", name=name)
    return {split: read_conllu(file) for split, file in sources.split_files(path).items()}


def passages(names: Sequence[str], selection: Selection = FOUND) -> list[str]:
    """Running text. Labelled sets give only their training rows, as classifiers start from it."""
    lines = [line for name in names if not _is_labelled(name) for line in _lines(name, selection)]
    return lines + [row.text for s in reviews(list(filter(_is_labelled, names))) for row in s.train]


def prose(names: Sequence[str], selection: Selection, most: int) -> list[Splits[Review]]:
    """Running text with parts held out, as rows with no label. `most` characters of each source."""
    sets = []
    for name in names:
        if _is_labelled(name):
            sets.append(three_ways(name, _review_parts(name, selection), lambda row: row.label))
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
        sets.append(three_ways(name, {"train": rows}, lambda _: ""))
    return without_overlap(sets)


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
            header = None if name in REGISTRY else selection.header
            table = read_table(file, column, labelled=False, header=header)
            _tell(table, briefly=name in REGISTRY)
            lines += table.texts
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


def _review_parts(name: str, selection: Selection) -> dict[str, list[Review]]:
    if name in EVERYDAY.values():
        return everyday.splits(name[-2:])
    tables = sources.tables(name, selection)
    found = {label.lower() for table in tables.values() for label in table.labels}
    pair = next((pair for pair in _POLAR_PAIRS if set(pair) == found), ())
    polar = dict(zip(pair, POLAR, strict=False))
    for table in tables.values():
        _tell(table, briefly=name in REGISTRY)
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
    return {split: _tagged(file, selection) for split, file in sources.split_files(path).items()}


def _tagged(file: Path, selection: Selection) -> list[Sentence]:
    if "json" not in files.kind(file):
        return read_conll(file)
    rows, skipped = read_annotations(file, selection)
    for sentence in skipped:
        print(f"{file.name}: skipped. {sentence}")
    return rows


def _tell(table: Table, briefly: bool) -> None:
    """Every row that was skipped, and unless `briefly`, how the file was understood."""
    reading = table.reading
    assert reading
    if not briefly:
        counts = dict(Counter(table.labels).most_common(20))
        header = f"{reading.unit} {reading.header} is the header" if reading.header else "no header"
        print(f"{table.name}: {len(table.texts):,} rows from the columns {table.columns}", end="")
        print("" if reading.fields else f"; {header}", f": {counts}" if counts else "", sep="")
        if reading.sheets[1:]:
            print(f"{table.name}: of the sheets {reading.sheets}, only the first was read.")
        if reading.cleaned:
            print(f"{table.name}: HTML was removed from {reading.cleaned:,} texts.")
    for sentence in skips.describe(zip(table.skipped, table.reasons, strict=True), reading.unit):
        print(f"{table.name}: skipped. {sentence}")
    for sentence in skips.describe(((line, "stray") for line in reading.stray), reading.unit):
        print(f"{table.name}: {sentence}")
