"""The BERT part of `finetune.ner`: it learns from rare names, and from text without capitals."""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial

from finetune.common import data, encoder, training
from finetune.common.splits import Splits, sample
from finetune.common.training import IGNORED, Example, Schedule
from nlpdemo.data.examples import Sentence
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.models.transformer import is_one_piece
from nlpdemo.sequence.bio import chunks
from nlpdemo.sequence.units import tagging_units
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.truecasing import truecase
from nlpdemo.topics.tagging.bert import first_pieces

VALIDATION_ROWS = 150  # from each data set
MOST_READINGS = 4  # of one sentence in an epoch, where the budget is larger than its data set
LOWER_CASE, ONE_CAPITAL, OTHER_NAMES = 0.22, 0.06, 0.3  # the shares of readings that are varied


def encode(sentence: Sentence, base: encoder.Base, tags: list[str], language: str) -> Example:
    """Cut the sentence as the app would. Each word's first piece carries its tag."""
    clean = normalise(sentence.as_typed(language)[0])
    knows = partial(is_one_piece, base.tokenizer.backend_tokenizer)
    encoding = base.encode(truecase(clean.text, knows) if base.is_cased else clean.text)
    labels = [IGNORED] * len(encoding["input_ids"])
    units = tagging_units(clean.text, language)
    words, pieces = first_pieces(units, encoding["offset_mapping"][1:-1])
    own_tags = sentence.tags_of([clean.restore(word) for word in words], language)
    for piece, tag in reversed(list(zip(pieces, own_tags, strict=True))):
        labels[piece + 1] = tags.index(tag)  # after [CLS]
    return Example(encoding["input_ids"], labels)


def novelty(rows: list[Sentence]) -> list[float]:
    """How much each sentence teaches for its length: a rare name counts most, 中国 least."""
    names = [[s.words[start:end] for _, start, end in chunks(s.tags)] for s in rows]
    frequency = Counter(name for found in names for name in found)
    return [
        0.03 + sum(frequency[name] ** -0.5 for name in found) / len(sentence.words)
        for sentence, found in zip(rows, names, strict=True)
    ]


def with_other_names(
    row: Sentence, names: dict[str, list[tuple[str, ...]]], draw: random.Random
) -> Sentence:
    """Each name gives way to another of its kind, so that it is the context which is learnt."""
    words, tags = list(row.words), list(row.tags)
    for kind, start, end in reversed(list(chunks(row.tags))):
        if kind != "MISC":  # "German" and "World Cup" cannot stand for each other
            words[start:end] = name = draw.choice(names[kind])
            tags[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (len(name) - 1)]
    return Sentence(tuple(words), tuple(tags))


def readings(rows: list[Sentence], budget: float, cased: bool, seed: int) -> list[Sentence]:
    """The most novel sentences that fill the budget. A second reading of one may be varied."""
    draw, names = random.Random(seed), defaultdict(list)
    for row in rows:
        for kind, start, end in chunks(row.tags):
            names[kind].append(row.words[start:end])
    lengths = [len(row.words) + 2 for row in rows] * MOST_READINGS
    weights = [x / 4**again for again in range(MOST_READINGS) for x in novelty(rows)]
    chosen = []
    for i in training.choose(lengths, weights, budget, seed):
        row = rows[i % len(rows)]
        if i >= len(rows) and not row.joined and draw.random() < OTHER_NAMES:
            row = with_other_names(row, names, draw)
        if cased and (chance := draw.random()) < LOWER_CASE + ONE_CAPITAL:
            first, *others = (word.lower() for word in row.words)
            row = replace(row, words=(first if chance < LOWER_CASE else first.title(), *others))
        chosen.append(row)
    return chosen


def train(sets: list[Splits[Sentence]], tags: list[str], args: argparse.Namespace) -> Manifest:
    base = encoder.Base(args.language, args.base_model)
    sizes = [MOST_READINGS * sum(len(row.words) + 2 for row in s.train) for s in sets]
    budgets = training.share(args.max_tokens, sizes, encoder.emphasis(args))
    rows = [
        row
        for splits, budget in zip(sets, budgets, strict=True)
        for row in readings(splits.train, budget, base.is_cased, args.seed)
    ]
    most = min(args.max_samples or VALIDATION_ROWS, VALIDATION_ROWS)
    held_out = [row for s in data.scorable(sets) for row in sample(s.validation, most, 0)]
    train, validation = (
        [encode(row, base, tags, args.language) for row in part] for part in (rows, held_out)
    )
    schedule = Schedule(epochs=1, learning_rate=8e-4, batch_tokens=512, checks=1)
    config = {"labels": tags, "truecases": base.is_cased}
    return encoder.fine_tune(base, TAG_ENTITIES, config, (train, validation), schedule, args)
