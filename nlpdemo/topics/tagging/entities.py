"""From a tag for each word to entities that are slices of the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.folder import read_manifest, read_vocabulary
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.runtime import scheduler
from nlpdemo.sequence.bio import chunks
from nlpdemo.sequence.classic import CLASSIC, ClassicTagger, load_classic
from nlpdemo.sequence.protocol import SentenceModel, TaggedWord, Tagger
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span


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
    seconds: float
    eight_bit: bool = False  # whether the weights were rounded for speed, which no engine here does


def load_tagger(folder: Path) -> Tagger:
    manifest = read_manifest(folder)
    if manifest and manifest.architecture in CLASSIC:
        return ClassicTagger(load_classic(folder, manifest), read_vocabulary(folder))
    from nlpdemo.topics.tagging.bert import BertTagger

    return BertTagger(folder)


def classic_model(model: str, language: str) -> SentenceModel:
    """The "hmm" or "crf" itself, to show it at work. An operator may have set another kind."""
    entry = store.find(TAG_ENTITIES, model, language)
    tagger, manifest = store.model_for(TAG_ENTITIES, entry), store.manifest(entry)
    if not (isinstance(tagger, ClassicTagger) and manifest and manifest.architecture == model):
        raise ModelError("no_working", name=entry.name, kind=model.upper())
    return tagger.model


def recognise(text: str, model: store.Source, language: str) -> Entities:
    entry = store.find(TAG_ENTITIES, model, language)
    tagger = store.model_for(TAG_ENTITIES, entry)
    clean, started = normalise(text), scheduler.clock()
    words = [clean.restore(word) for word in tagger.tag(clean.text, language)]
    seconds = scheduler.clock() - started
    entities = []
    for label, first, after in chunks([word.tag for word in words]):
        start, end = words[first].start, words[after - 1].end
        confidence = fmean(word.probability for word in words[first:after])
        entities.append(Entity(text[start:end], start, end, label, confidence))
    labels = sorted({tag[2:] for tag in tagger.tags if tag != "O"})
    return Entities(entities, words, entry.name, language, labels, seconds)


def disputes(answers: Sequence[Entities]) -> list[list[TaggedWord]]:
    """The words that the taggers do not all tag alike, each as every tagger has it."""
    by_start = [{word.start: word for word in answer.words} for answer in answers]
    rows = [[own[at] for own in by_start] for at in by_start[0] if all(at in x for x in by_start)]
    return [row for row in rows if len({word.tag for word in row}) > 1]


def interleave(text: str, entities: Sequence[Entity]) -> list[tuple[str, Entity | None]]:
    """The whole text in order, exactly once. An entity that overlaps an earlier one is left out."""
    pieces: list[tuple[str, Entity | None]] = []
    position = 0
    for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
        if entity.start >= position:
            pieces += [(text[position : entity.start], None), (entity.text, entity)]
            position = entity.end
    return [*pieces, (text[position:], None)]
