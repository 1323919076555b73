"""Phrase-structure trees. A network scores every stretch of words, and CKY takes the best tree."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import expit

from nlpdemo.data.trees import BRACKETS
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import CONSTITUENTS
from nlpdemo.sequence.pos_tags import evident_tags
from nlpdemo.sequence.viterbi import Scores
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

if TYPE_CHECKING:
    from nlpdemo.sequence.neural import NeuralModel, Reading
    from nlpdemo.topics.parsing.networks import SpanNetwork

CHAIN = "+"  # S+VP is an S that has only a VP in it
TOP = "ROOT"


@dataclass(frozen=True)
class Word(Span):
    tag: str


@dataclass(frozen=True)
class Phrase:
    label: str
    first: int  # its first word, counted from 0 in its sentence
    after: int  # the word after its last
    probability: float  # that these words are a phrase, whatever its label


@dataclass(frozen=True)
class Sentence:
    words: list[Word]
    phrases: list[Phrase]  # in the order in which their brackets open


@dataclass(frozen=True)
class Constituents:
    trees: list[str]
    sentences: list[Sentence]
    model: str
    language: str


def load_parser(folder: Path) -> "NeuralModel[SpanNetwork]":
    from nlpdemo.sequence.neural import NeuralModel
    from nlpdemo.topics.parsing.networks import SpanNetwork

    return NeuralModel(folder, CONSTITUENTS, SpanNetwork)


def constituents(text: str, model: store.Source, language: str) -> Constituents:
    entry, clean = store.find(CONSTITUENTS, model, language), normalise(text)
    parser = store.model_for(CONSTITUENTS, entry)

    def as_given(word: Word) -> Word:
        evident = evident_tags(word.text, language)
        return clean.restore(replace(word, tag=evident[1]) if evident else word)

    sentences = [
        replace(sentence, words=list(map(as_given, sentence.words)))
        for sentence in parser.read(clean.text, lambda reading: _sentence(parser, reading))
    ]
    if not sentences:
        raise InputError("empty_text")
    return Constituents(list(map(bracketed, sentences)), sentences, entry.name, language)


def _sentence(parser: "NeuralModel[SpanNetwork]", reading: "Reading") -> Sentence:
    network, config = parser.network, parser.config
    vectors: Any = reading.vectors
    tags = network.tags(vectors[0, 1:-1]).argmax(-1).tolist()
    gaps = network.places(vectors)
    scores = network.pairs(gaps)[0].numpy()  # (gaps, gaps): the log-odds of a phrase between two
    spans = best_spans(scores)
    pairs = gaps.new_tensor([(0, *span) for span in spans]).long().reshape(-1, 3)
    chains = network.labels(gaps, pairs).argmax(-1).tolist()
    return Sentence(
        [
            Word(x.text, x.start, x.end, config["tags"][i])
            for x, i in zip(reading.words, tags, strict=True)
        ],
        [
            Phrase(label, *span, round(float(expit(scores[span])), 6))
            for span, chain in zip(spans, chains, strict=True)
            for label in config["pair_labels"][chain].split(CHAIN)
        ],
    )


def best_spans(scores: Scores) -> list[tuple[int, int]]:
    """The stretches with the best total score, of which no two cross. The outer ones come first."""
    size, gains = len(scores) - 1, np.maximum(scores, 0)  # a stretch need not be a phrase
    best, split = np.array(gains, float), np.zeros(scores.shape, int)
    for length in range(2, size + 1):
        start = np.arange(size + 1 - length)
        end, middles = start + length, start[:, None] + np.arange(1, length)
        ways = best[start[:, None], middles] + best[middles, end[:, None]]
        best[start, end] += ways.max(axis=1)
        split[start, end] = start + 1 + ways.argmax(axis=1)
    spans, waiting = [], [(0, size)]
    while waiting:
        a, b = waiting.pop()
        spans += [(a, b)] if scores[a, b] > 0 else []
        waiting += [(int(split[a, b]), b), (a, int(split[a, b]))] if b - a > 1 else []
    return spans


def bracketed(sentence: Sentence) -> str:
    """As the Penn Treebank writes a tree, with -LRB- and -RRB- for brackets in the text."""
    escapes = str.maketrans(BRACKETS)
    parts = [
        f"({word.tag.translate(escapes)} {''.join(word.text.split()).translate(escapes)})"
        for word in sentence.words
    ]
    for phrase in reversed(sentence.phrases):
        parts[phrase.first] = f"({phrase.label} {parts[phrase.first]}"
        parts[phrase.after - 1] += ")"
    return f"({TOP} {' '.join(parts)})"
