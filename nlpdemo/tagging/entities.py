"""From a tag for each word to entities that are slices of the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Protocol

from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.tagging.bio import chunks
from nlpdemo.text.spans import Span

MODELS = ("bert",)


@dataclass(frozen=True)
class TaggedWord(Span):
    tag: str
    probability: float


@dataclass(frozen=True)
class Entity(Span):
    label: str
    confidence: float  # the mean probability of its words' tags


@dataclass(frozen=True)
class Entities:
    entities: list[Entity]
    words: list[TaggedWord]
    model: str
    language: str
    labels: list[str]  # every kind of entity that the model knows


class Tagger(Protocol):
    tags: list[str]

    def tag(self, text: str, language: str) -> list[TaggedWord]:
        """Every word to the end of the text. In Chinese each character is tagged."""


def find(model: store.Source, language: str) -> Entry:
    return store.choose(model, MODELS, f"ner-{model}-{language}", language)


def load_tagger(folder: Path) -> Tagger:
    from nlpdemo.tagging.bert import BertTagger

    return BertTagger(folder)


def recognise(text: str, model: store.Source, language: str) -> Entities:
    entry = find(model, language)
    tagger = store.load(entry, load_tagger)
    words = tagger.tag(text, language)
    entities = []
    for label, first, after in chunks([word.tag for word in words]):
        start, end = words[first].start, words[after - 1].end
        confidence = fmean(word.probability for word in words[first:after])
        entities.append(Entity(text[start:end], start, end, label, confidence))
    labels = sorted({tag[2:] for tag in tagger.tags if tag != "O"})
    return Entities(entities, words, entry.name, language, labels)


def interleave(text: str, entities: Sequence[Entity]) -> list[tuple[str, Entity | None]]:
    """The whole text in order, exactly once. An entity that overlaps an earlier one is left out."""
    pieces: list[tuple[str, Entity | None]] = []
    position = 0
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if entity.start >= position:
            pieces += [(text[position : entity.start], None), (entity.text, entity)]
            position = entity.end
    return [*pieces, (text[position:], None)]
