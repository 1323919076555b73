"""What `--data` names, read as running text for word vectors and language models."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from finetune.common import data
from finetune.common.splits import Splits, short_name, three_ways, without_overlap
from nlpdemo.data import files, hub, sources
from nlpdemo.data.examples import Review
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables.grids import SUFFIXES
from nlpdemo.data.tables.table import read_table
from nlpdemo.text.blocklist import is_unfit

_NOT_PROSE = re.compile(r"[\d（）()·《》、]|(?<=[^\x00-\x7f])[A-Za-z]+")


def passages(names: Sequence[str], selection: Selection = data.FOUND) -> dict[str, list[str]]:
    """Each source's training text. Classifiers start from it, so it has none of their test rows."""
    labelled = list(filter(_is_labelled, names))
    found = {name: lines(name, selection)["train"] for name in names if name not in labelled}
    for splits in data.reviews(labelled):
        found[splits.name] = [row.text for row in splits.train]
    return {name: [x for x in own if _is_fit(x, name)] for name, own in found.items()}


def split(names: Sequence[str], selection: Selection, most: int) -> list[Splits[Review]]:
    """Texts with parts held out, as rows with no label. `most` characters of each to train on."""
    sets = []
    for name in names:
        if _is_labelled(name):
            splits = three_ways(name, data.review_parts(name, selection), lambda row: row.label)
        else:
            read = lines(name, selection)
            if name in REGISTRY and REGISTRY[name].articles:  # it has many lists of names
                read["train"] = [x for x in read["train"] if _reads_as_prose(x)]
            parts = {part: [Review(x, "") for x in texts] for part, texts in read.items()}
            parts["train"] = _first(parts["train"], most, name)
            splits = three_ways(name, parts, lambda _: "")
        fit = [row for row in splits.train if _is_fit(row.text, name)]
        sets.append(replace(splits, train=_first(fit, most, name)))
    return without_overlap(sets)


def _is_fit(text: str, source: str) -> bool:
    """Our own models learn nothing that is unfit for a classroom. A user's data is left whole."""
    return source not in REGISTRY or not is_unfit(text)


def _reads_as_prose(line: str) -> bool:
    return len(_NOT_PROSE.findall(line)) < len(line) / 25 - 1


def _first(rows: list[Review], most: int, name: str) -> list[Review]:
    totals = list(accumulate(len(row.text) for row in rows))
    if totals and totals[-1] > most:
        print(
            f"{short_name(name)}: using {most:,} of {totals[-1]:,} characters (--max-characters)."
        )
    return [row for row, total in zip(rows, totals, strict=True) if total <= most]


def _is_labelled(name: str) -> bool:
    return name in REGISTRY and REGISTRY[name].kind == "labelled"


def lines(name: str, selection: Selection = data.FOUND) -> dict[str, list[str]]:
    """By split. Only a named data set has splits of its own."""
    if (path := sources.locate(name, "prose", "labelled", "parallel")) is None:
        return {"train": [line for line in hub.paragraphs(name, selection) if line.strip()]}
    if name in REGISTRY and path.is_dir() and "train" in (splits := sources.split_files(path)):
        return {split: _read(file, name, selection) for split, file in splits.items()}
    texts = sorted(path.glob("*.txt*")) or sources.split_files(path).values() or [path]
    return {"train": [line for file in texts for line in _read(file, name, selection)]}


def _read(file: Path, name: str, selection: Selection) -> list[str]:
    if files.kind(file) not in set(SUFFIXES) - {".txt"}:
        return [line for line in files.read_text(file).split("\n") if line.strip()]
    if name in REGISTRY:
        selection = Selection(*REGISTRY[name].columns[:1])
    table = read_table(file, selection.text, labelled=False, header=selection.header)
    data.tell(table, briefly=name in REGISTRY)
    return [line for line in table.texts if line.strip()]
