"""What `--data` names, read as the rows that each script learns from."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from finetune import everyday
from finetune.common import weak_labels
from finetune.common.defaults import COMPOSED, EVERYDAY, FRAGMENTS, NAMES
from finetune.common.splits import Row, Splits, short_name, three_ways, without_overlap
from nlpdemo import settings
from nlpdemo.data import files, hub, sources
from nlpdemo.data.annotations import read_annotations
from nlpdemo.data.conll import from_columns, read_conll
from nlpdemo.data.conllu import read_conllu
from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.questions import Question, from_record, read_questions
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.segmented import read_segmented
from nlpdemo.data.selection import Selection
from nlpdemo.data.sense_tags import SenseTagged, read_sense_tags
from nlpdemo.data.tables import skips
from nlpdemo.data.tables.labels import one_spelling
from nlpdemo.data.tables.table import Table
from nlpdemo.data.trees import read_trees
from nlpdemo.errors import InputError
from nlpdemo.text.language import LANGUAGES, detect_among
from nlpdemo.topics.classification.protocol import POLAR

FOUND = Selection()  # the columns are found by their names

# A source whose labels are just one of these pairs is about sentiment, and can join other such.
_POLAR_PAIRS = [POLAR, ("0", "1"), ("-1", "1"), ("neg", "pos"), ("负面", "正面"), ("差评", "好评")]


def reviews(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Review]]:
    read = {name: review_parts(name, selection) for name in names}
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
    return _local_parts(name, "treebank", read_conllu)


def trees(names: Sequence[str]) -> list[Splits[Sentence]]:
    read = {name: _local_parts(name, "trees", read_trees) for name in names}
    return without_overlap([three_ways(name, parts, lambda _: "") for name, parts in read.items()])


def segmented(names: Sequence[str]) -> list[Splits[Sentence]]:
    """A source that has only a test split is only tested on, and none of it is trained on."""
    read = {name: _local_parts(name, "segmented", read_segmented) for name in names}
    tests = [
        Splits(short_name(name), [], [], parts["test"])
        for name, parts in read.items()
        if list(parts) == ["test"]
    ]
    others = [name for name, parts in read.items() if list(parts) != ["test"]]
    return without_overlap([three_ways(x, read[x], lambda _: "") for x in others] + tests)


def _local_parts(name: str, kind: str, read: Callable[[Path], list[Row]]) -> dict[str, list[Row]]:
    """For the kinds of data that are not read from the Hub."""
    if (path := sources.locate(name, kind)) is None:
        raise InputError("not_on_hub" if name in REGISTRY else f"not_{kind}_file", name=name)
    return {split: read(file) for split, file in sources.split_files(path).items()}


def sense_tagged(names: Sequence[str]) -> list[Splits[SenseTagged]]:
    """A source keeps its own splits and order. No held-out sentence of any is trained on."""
    sets = []
    for name in names:
        parts = _local_parts(name, "senses", read_sense_tags)
        rows = ([x for x in parts.get(s, []) if x.targets] for s in ("train", "validation", "test"))
        sets.append(Splits(short_name(name), next(rows), next(rows), next(rows)))
    held_out = {mark for s in sets for row in s.validation + s.test for mark in row.marks}
    return [replace(s, train=[x for x in s.train if held_out.isdisjoint(x.marks)]) for s in sets]


def questions(names: Sequence[str], selection: Selection = FOUND) -> list[Splits[Question]]:
    """No passage that any source holds out is trained on, whatever is asked about it."""
    sets = [_question_splits(name, question_parts(name, selection)) for name in names]
    held_out = {mark for s in sets for row in s.validation + s.test for mark in row.marks}
    return [replace(s, train=[x for x in s.train if held_out.isdisjoint(x.marks)]) for s in sets]


def _question_splits(name: str, parts: dict[str, list[Question]]) -> Splits[Question]:
    """Where only one part is held out, as in SQuAD, every third article of it validates."""
    held_out = [split for split in ("validation", "test") if parts.get(split)]
    if not held_out:
        return three_ways(name, parts, lambda _: "")
    if len(held_out) == 1:
        rows = parts[held_out[0]]
        validating = set(sorted({row.article for row in rows})[::3])
        parts["validation"] = [row for row in rows if row.article in validating]
        parts["test"] = [row for row in rows if row.article not in validating]
        if not parts["test"]:
            raise InputError("too_few_rows", name=short_name(name))
    train = parts.get("train", [])
    return Splits(short_name(name), train, parts["validation"], parts["test"], held_out[-1])


def question_parts(name: str, selection: Selection = FOUND) -> dict[str, list[Question]]:
    if path := sources.locate(name, "questions"):
        return {split: read_questions(file) for split, file in sources.split_files(path).items()}
    return {
        split: [from_record(row, name, number) for number, row in enumerate(rows, 1)]
        for split, rows in hub.records(name, selection).items()
    }


def labels(sets: Sequence[Splits[Review]]) -> list[str]:
    """The classes to choose among. Each must have rows to learn from."""
    known = sorted({row.label for splits in sets for row in splits.train})
    if len(known) == 1:
        raise InputError("one_class", label=known[0])
    for splits in sets:
        for label in {row.label for row in splits.validation + splits.test}.difference(known):
            raise InputError("untrained_class", name=splits.name, label=label)
    return known


def scorable(sets: Sequence[Splits[Row]]) -> list[Splits[Row]]:
    """Labels that a rule gave are not the truth, so they judge a model only if nothing else can."""
    weak = [*COMPOSED, *(name for name, dataset in REGISTRY.items() if dataset.made_from)]
    return [splits for splits in sets if splits.name not in weak] or list(sets)


def introduce(sets: Sequence[Splits[Row]], language: str) -> None:
    for splits in sets:
        check_language([row.text for row in splits.train], language, splits.name)
        splits.introduce()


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


def review_parts(name: str, selection: Selection) -> dict[str, list[Review]]:
    if name in EVERYDAY.values():
        return everyday.splits(name[-2:])
    if name in FRAGMENTS.values():
        return {"train": everyday.fragments(name[-2:])}
    if name in REGISTRY and REGISTRY[name].made_from:
        return {"train": weak_labels.rows(name)}
    tables = sources.tables(name, selection)
    found = {label.lower() for table in tables.values() for label in table.labels}
    pair = next((pair for pair in _POLAR_PAIRS if set(pair) == found), ())
    renamed = REGISTRY[name].renamed if name in REGISTRY else {}
    ours = renamed or dict(zip(pair, POLAR, strict=False))
    for table in tables.values():
        tell(table, briefly=name in REGISTRY)
    return {
        split: [
            Review(text, ours.get(label.lower(), label))
            for text, label in zip(table.texts, table.labels, strict=True)
            if not renamed or label in renamed
        ]
        for split, table in tables.items()
    }


def _sentence_parts(name: str, selection: Selection) -> dict[str, list[Sentence]]:
    if name in NAMES.values():
        return {"train": everyday.with_names(name[-2:])}
    if (path := sources.locate(name, "tagged")) is None:
        return {k: from_columns(rows, name) for k, rows in hub.tagged(name, selection).items()}
    parts = {split: _tagged(file, selection) for split, file in sources.split_files(path).items()}
    if name in REGISTRY and (kinds := REGISTRY[name].renamed):
        return {split: [_renamed(row, kinds) for row in rows] for split, rows in parts.items()}
    return parts


def _renamed(row: Sentence, kinds: dict[str, str]) -> Sentence:
    tags = (tag[:2] + kinds[tag[2:]] if tag[2:] in kinds else "O" for tag in row.tags)
    return replace(row, tags=tuple(tags))


def _tagged(file: Path, selection: Selection) -> list[Sentence]:
    if "json" not in files.kind(file):
        return read_conll(file)
    rows, skipped = read_annotations(file, selection)
    for sentence in skipped:
        print(f"{file.name}: skipped. {sentence}")
    return rows


def tell(table: Table, briefly: bool) -> None:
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
