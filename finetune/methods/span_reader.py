"""The network of `finetune.qa`: it learns where an answer starts and ends, or that there is none.

A passage has some 500 tokens, and most of them teach nothing about a given question. Each question
is therefore read with a short excerpt, which lets a CPU get through four times as many.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from finetune.common import encoder, training
from finetune.common.splits import sample
from finetune.common.training import Example, Schedule
from nlpdemo.data.questions import Question, occurrences
from nlpdemo.limits import QUESTION_TOKENS
from nlpdemo.models.engines.plain import has_segments
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import ANSWER
from nlpdemo.models.transformer import second_start
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

EXCERPT_TOKENS = {64: 4, 96: 4, 160: 2, 320: 0.5}  # each length, and how often it is drawn
WINDOW = 192  # tokens that the app then reads at once. On validation, 384 loses 4 points of F1.
LENGTH_PENALTY = 1.0  # times ln(tokens), off the score of a span. It gains 4 more.
MARGIN = 32  # an excerpt is at least this many tokens longer than its answer
CANDIDATES = 3  # of so many excerpts, the one that is most like the question is taken
WITHOUT_ANSWER, OTHER_PASSAGE = 0.14, 0.02  # the shares of readings whose target is [CLS]
NEIGHBOURHOOD = 40  # characters
VALIDATION_ROWS = 120


@dataclass(frozen=True)
class Reading(Example):
    """Its label is the positions of the answer's first and last tokens. [CLS] means no answer."""

    passage_start: int


def shared_pairs(question: Any, passage: Any) -> int:
    """How many pairs of neighbouring tokens, or of characters, the two have in common."""
    return len(set(pairwise(question)) & set(pairwise(passage)))


def meant_answer(row: Question) -> Span:
    """A set may point to the first place where the answer's words stand, and not the right one."""

    def likeness(place: Span) -> tuple[int, bool]:
        around = row.text[max(place.start - NEIGHBOURHOOD, 0) : place.end + NEIGHBOURHOOD]
        return shared_pairs(row.question, around), place == row.answers[0]

    return max(occurrences(row.text, row.answers[0].text), key=likeness)


def reading(row: Question, base: encoder.Base, draw: random.Random, hide: bool) -> Reading | None:
    """With `hide`, the excerpt is a part of the passage that does not have the answer."""
    tokenizer, clean = base.tokenizer, normalise(row.text)
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    question = tokenizer(normalise(row.question).text, **options)["input_ids"][:QUESTION_TOKENS]
    passage = tokenizer(clean.text, return_offsets_mapping=True, **options)
    ids = passage["input_ids"]

    def tokens_of(span: Span) -> list[int]:
        offsets = enumerate(passage["offset_mapping"])
        return [i for i, (start, end) in offsets if start < span.end and end > span.start]

    (size,) = draw.choices(list(EXCERPT_TOKENS), list(EXCERPT_TOKENS.values()))
    answer: list[int] = []
    if row.answers and not hide:
        answer = tokens_of(clean.find_all([meant_answer(row)])[0])
        size = min(max(size, len(answer) + MARGIN), max(EXCERPT_TOKENS), len(ids))
        if not 0 < len(answer) <= size:
            return None
        starts = list(range(max(answer[-1] + 1 - size, 0), min(answer[0], len(ids) - size) + 1))
    else:
        places = [x for given in row.answers for x in occurrences(row.text, given.text)]
        hidden = {i for span in clean.find_all(places) for i in tokens_of(span)}
        starts = list(range(max(len(ids) - size, 0) + 1))
        starts = [x for x in starts if hidden.isdisjoint(range(x, x + size))]
    if not starts:
        return None
    drawn = draw.choices(starts, k=CANDIDATES)
    start = max(drawn, key=lambda x: shared_pairs(question, ids[x : x + size]))
    offset = second_start(question)
    ends = [answer[0] - start + offset, answer[-1] - start + offset] if answer else [0, 0]
    cls, sep = tokenizer.cls_token_id, tokenizer.sep_token_id
    return Reading([cls, *question, sep, *ids[start : start + size], sep], ends, offset)


def readings(rows: list[Question], base: encoder.Base, seed: int) -> Iterator[Reading]:
    """One for each question, in a random order."""
    draw = random.Random(seed)
    for row in draw.sample(rows, len(rows)):
        chance, other = draw.random(), draw.choice(rows)
        if chance < OTHER_PASSAGE and not any(x.text in other.text for x in row.answers):
            row = Question(other.text, row.question, ())
        hide = chance < OTHER_PASSAGE + WITHOUT_ANSWER
        if made := reading(row, base, draw, hide) or reading(row, base, draw, hide=False):
            yield made


def within(budget: int, offered: Iterator[Reading]) -> Iterator[Reading]:
    for made in offered:
        yield made
        if (budget := budget - len(made)) <= 0:
            return


def loss(outputs: Any, labels: torch.Tensor, **_: Any) -> torch.Tensor:
    """The mean of the losses on the start and on the end."""
    return cross_entropy(torch.stack([outputs.start_logits, outputs.end_logits], dim=2), labels)


def train(rows: list[Question], held_out: list[Question], args: argparse.Namespace) -> Manifest:
    base = encoder.Base(args.language, args.base_model)

    def collate(items: list[list[Any]]) -> dict[str, torch.Tensor]:
        batch = training.collate(items)
        if has_segments(base.config):
            starts = torch.tensor([[made.passage_start] for item in items for made in item])
            batch["token_type_ids"] = (torch.arange(batch["input_ids"].shape[1]) >= starts).long()
        return batch

    examples = (
        list[Example](within(args.max_tokens, readings(rows, base, args.seed))),
        list[Example](readings(sample(held_out, VALIDATION_ROWS, 0), base, 0)),
    )
    schedule = Schedule(epochs=1, learning_rate=7e-4, batch_tokens=1024, checks=3)
    config = {"labels": ["start", "end"], "window": WINDOW, "length_penalty": LENGTH_PENALTY}
    return encoder.fine_tune(
        base, ANSWER, config, examples, schedule, args, collate=collate, loss=loss
    )
