"""Classifying by prompt. No weight changes: the model gets an instruction, and perhaps examples.

With no examples the prompt is zero-shot, and with some it is few-shot. The reply is then held to
the labels: of all the tokens that could begin it, only those that begin a label are counted.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import log_softmax, logsumexp, softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime.progress import track
from nlpdemo.text.language import detect_among, is_chinese
from nlpdemo.text.normalisation import normalise, spelling
from nlpdemo.topics.chat.loading import chat_model, message_language
from nlpdemo.topics.chat.prompts import Prompt, build
from nlpdemo.topics.chat.transcript import Turn
from nlpdemo.topics.classification.protocol import SENTIMENTS

if TYPE_CHECKING:  # importing it would import torch
    from nlpdemo.topics.chat.model import ChatModel

LONGEST_LABEL = 30  # characters
_LINE = re.compile(r"(.*)[|｜\t](.*)|(.*)[,，](.*)")


@dataclass(frozen=True)
class Row:
    text: str
    label: str


@dataclass(frozen=True)
class Answer:
    probabilities: dict[str, float]  # by label, and they add up to 1
    prompt: Prompt | None = None  # a classifier has none
    on_labels: float = 1.0  # the probability that a free reply would have begun as some label

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


def read_rows(text: str | None) -> tuple[Row, ...]:
    """One a line: a text, then a bar, a tab or a comma, then its label. Labels lose their case."""
    rows = []
    lines = limits.check_text(text, limits.MODEL_CHARACTERS, allow_blank=True).split("\n")
    for number, line in enumerate(lines, 1):
        if limits.is_blank(line):
            continue
        found = _LINE.fullmatch(line.strip())
        cells = [x.strip() for x in found.groups() if x and not limits.is_blank(x)] if found else []
        if len(cells) != 2 or len(cells[1]) > LONGEST_LABEL:
            raise InputError("row_without_label", line=number, start=line.strip()[:30])
        rows.append(Row(cells[0].strip('"'), spelling(cells[1]).strip()))
    limits.check_count(len(rows), limits.PROMPTED_ROWS, "too_many_lines")
    return tuple(rows)


def labels_of(examples: Sequence[Row], tested: Sequence[Row]) -> tuple[str, ...]:
    """This also checks that the two make a fair test."""
    if not examples or not tested:
        raise InputError("no_rows_to_test" if examples else "no_prompt_examples")
    shown = {spelling(row.text) for row in examples}
    if seen := next((row for row in tested if spelling(row.text) in shown), None):
        raise InputError("tested_on_example", start=seen.text[:30])
    labels = tuple(sorted({row.label for row in (*examples, *tested)}))
    if not 2 <= len(labels) <= limits.PROMPTED_LABELS:
        raise InputError("prompted_labels", count=len(labels), most=limits.PROMPTED_LABELS)
    return labels


def by_prompt(
    instruction: str, examples: Sequence[Row], tested: Sequence[Row], labels: Sequence[str]
) -> list[Answer]:
    """Each example is a past turn, in which the model seems to have given the right label."""
    instruction = limits.check_text(instruction, limits.MODEL_CHARACTERS, allow_blank=True)
    texts = [row.text for row in (*examples, *tested)]
    chinese = any(map(is_chinese, [instruction, *labels, *texts]))
    model = chat_model(message_language(" ".join(texts), "zh" if chinese else None))

    def asked(row: Row) -> str:
        return f"{instruction.strip()}\n\n{row.text}".strip()

    openings = _openings(model, labels)
    room = max(len(tokens) for own in openings.values() for tokens in own)
    turns = [Turn(asked(row), row.label) for row in examples]
    prompts = [build(model, asked(row), room, history=turns) for row in tested]
    if any(prompt.forgotten_turns for prompt in prompts):
        raise InputError("examples_too_long", most=model.context)

    # All the prompts begin alike, so that part is read once and its key-value cache is kept.
    shared = shared_tokens(prompts)
    _, after_shared = model.step(prompts[0].ids[:shared]) if shared else (None, None)
    answers = []
    for prompt in track(prompts, "reading"):
        logits, state = model.step(prompt.ids[shared:], copy.deepcopy(after_shared))
        scores = [
            logsumexp([_log_probability(model, logits, state, x) for x in openings[label]])
            for label in labels
        ]
        shares = dict(zip(labels, softmax(scores).tolist(), strict=True))
        answers.append(Answer(shares, prompt, float(np.exp(logsumexp(scores)))))
    return answers


def by_classifier(tested: Sequence[Row], labels: Sequence[str]) -> list[Answer]:
    """The Sentiment tab's fine-tuned BERT, held to the same labels. It knows no others."""
    if not set(labels) <= set(SENTIMENTS):
        raise InputError("no_classifier_for_labels")
    texts = [row.text for row in tested]
    language = detect_among(texts) or "en"
    if language == "other":
        raise InputError("no_classifier_for_labels")
    classifier = store.model_for(CLASSIFY, store.find(CLASSIFY, "bert", language))
    if not set(labels) <= set(classifier.labels):
        raise InputError("no_classifier_for_labels")
    logits = classifier.logits(texts)[:, [classifier.labels.index(label) for label in labels]]
    return [Answer(dict(zip(labels, row, strict=True))) for row in softmax(logits, 1).tolist()]


def correct(answers: Sequence[Answer], tested: Sequence[Row]) -> int:
    return sum(answer.label == row.label for answer, row in zip(answers, tested, strict=True))


def shared_tokens(prompts: Sequence[Prompt]) -> int:
    """How many all the prompts begin with. Each keeps one of its own, to give the next logits."""
    columns = zip(*(prompt.ids[:-1] for prompt in prompts), strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _openings(model: ChatModel, labels: Sequence[str]) -> dict[str, set[tuple[int, ...]]]:
    """The fewest tokens that tell each label from the others, with a capital letter or without."""
    spelt = {
        (*model.encode(normalise(text).text).ids, model.end_token or 0): label
        for label in labels
        for text in (label, label.capitalize())
    }
    openings: dict[str, set[tuple[int, ...]]] = {label: set() for label in labels}
    for tokens, label in spelt.items():
        others = [other for other, its_label in spelt.items() if its_label != label]
        starts = (tokens[:end] for end in range(1, len(tokens) + 1))
        openings[label].add(next(x for x in starts if all(y[: len(x)] != x for y in others)))
    if not all(openings.values()):
        raise InputError("labels_alike")
    return openings


def _log_probability(model: ChatModel, logits: Any, state: Any, tokens: Sequence[int]) -> float:
    total = log_softmax(logits)[tokens[0]]
    state = copy.deepcopy(state) if tokens[1:] else None  # torch would add to it in place
    for token, following in pairwise(tokens):
        logits, state = model.step([token], state)
        total += log_softmax(logits)[following]
    return float(total)
