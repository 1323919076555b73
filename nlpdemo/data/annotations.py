"""Entities in JSON, as doccano, Prodigy, Label Studio, spaCy and CLUENER write them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from nlpdemo.data.conll import from_columns
from nlpdemo.data.examples import Sentence
from nlpdemo.data.files import read_text
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables import skips
from nlpdemo.data.tables.records import read_records
from nlpdemo.errors import InputError
from nlpdemo.sequence import units
from nlpdemo.text.patterns import HAN
from nlpdemo.text.spans import Span

Entity = tuple[int, int, str]  # its start, its end and its label

TEXT_FIELDS = ("text", "tokens", "words", "sentence", "content", "data", "1")
LABEL_FIELDS = ("entities", "spans", "ner_tags", "tags", "label", "labels", "2")
LONG_TEXT = 200  # words. A longer text is cut into sentences, so that BERT can read all of it.

_INSIDE_A_WORD = re.compile(r"(?<=[A-Za-z])[a-z]")


def read_annotations(path: Path, selection: Selection) -> tuple[list[Sentence], list[str]]:
    """The sentences, and what to tell the user about any records that were skipped."""
    records, unit = read_records(read_text(path), path.name)
    sentences, skipped = [], []
    for number, record in records:
        marked = _field(record, selection.label, LABEL_FIELDS, (list, dict))
        text = _field(record, selection.text, TEXT_FIELDS, (str, list))
        if isinstance(marked, list) and any(isinstance(tag, str) for tag in marked):
            text = _field(record, selection.text, TEXT_FIELDS, list) or text  # tags go with words
        try:
            if not (text.strip() if isinstance(text, str) else text):
                skipped.append((number, "no_text"))
            elif marked is None:
                skipped.append((number, "no_label"))
            elif isinstance(text, list):
                sentences += from_columns([(text, marked)], path.name)
            elif _overlap(entities := sorted(set(_entities(marked, text)))):
                skipped.append((number, "overlap"))
            elif any(_INSIDE_A_WORD.match(text, at) for x in entities for at in x[:2]):
                skipped.append((number, "misaligned"))
            else:
                sentences += _tagged(text, entities)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise InputError("bad_spans", name=path.name, line=number) from error
    if not sentences:
        raise InputError("bad_spans", name=path.name, line=skipped[0][0] if skipped else 1)
    return sentences, skips.describe(skipped, unit)


def _field(record: dict[str, Any], asked: object, usual: tuple[str, ...], kinds: Any) -> Any:
    """The first of these fields that has something in it; else an empty one; else None."""
    values = [record.get(str(name)) for name in (usual if asked is None else [asked])]
    return max((x for x in values if isinstance(x, kinds)), key=bool, default=None)


def _entities(marked: Any, text: str) -> Iterator[Entity]:
    for start, end, label in _as_written(marked):
        if not (0 <= start < end <= len(text) and isinstance(label, str) and label.strip()):
            raise ValueError("an entity lies outside its text, or has no label")
        name = text[start:end]  # a double click selects the space after a word too
        yield end - len(name.lstrip()), start + len(name.rstrip()), label.strip()


def _as_written(marked: Any) -> Iterator[tuple[Any, Any, Any]]:
    if isinstance(marked, dict) and "entities" not in marked:  # CLUENER's ends are inclusive
        for label, names in marked.items():
            yield from ((a, b + 1, label) for places in names.values() for a, b in places)
        return
    for item in marked["entities"] if isinstance(marked, dict) else marked:
        if isinstance(item, dict):
            start, end = (item.get(f"{side}_offset", item.get(side)) for side in ("start", "end"))
            yield start, end, item.get("label") or item.get("type") or item["labels"][0]
        else:
            yield item[0], item[1], item[2]


def _overlap(entities: list[Entity]) -> bool:
    return any(second[0] < first[1] for first, second in pairwise(entities))


def _tagged(text: str, entities: list[Entity]) -> Iterator[Sentence]:
    """Cut into words as the app cuts a text, and also wherever an entity begins or ends."""
    cut = units.tagging_units(text, "zh")  # which differs from English only in Han characters
    edges = {0, len(text)} | {edge for word in cut for edge in (word.start, word.end)}
    edges |= {edge for start, end, _ in entities for edge in (start, end)}
    # Chinese words are joined with nothing between them, so there a space has to be a word.
    spaced = bool(HAN.search(text))
    pieces = (Span(text[a:b].strip() or " " * spaced, a, b) for a, b in pairwise(sorted(edges)))
    words = [piece for piece in pieces if piece.text]
    tag_at = {
        at: f"{'B' if at == start else 'I'}-{label}"
        for start, end, label in entities
        for at in range(start, end)
    }
    tags = [tag_at.get(word.start, "O") for word in words]
    starts = {sentence[0].start for sentence in units.tagging_sentences(text, "zh")}
    breaks = [i for i, word in enumerate(words) if i and word.start in starts and tags[i][0] != "I"]
    for first, after in pairwise([0, *(breaks if len(words) > LONG_TEXT else []), len(words)]):
        part = words[first:after]
        joined = frozenset(i for i, (a, b) in enumerate(pairwise(part)) if a.end == b.start)
        yield Sentence(tuple(word.text for word in part), tuple(tags[first:after]), joined)
