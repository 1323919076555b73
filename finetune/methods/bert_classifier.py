"""The BERT half of `finetune.sentiment`: it learns from the rows that teach the most."""

import argparse

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from finetune.common import encoder, training
from finetune.common.baseline import tfidf_logistic
from finetune.common.splits import Splits, sample
from finetune.common.training import Example, Schedule
from nlpdemo.data.examples import Review
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import CLASSIFY

VALIDATION_ROWS = 150  # from each data set


def usefulness(rows: list[Review], language: str) -> list[float]:
    """Favour short rows that TF-IDF finds hard. One that it flatly denies is often mislabelled."""
    texts, labels = [row.text for row in rows], [row.label for row in rows]
    classifier = tfidf_logistic(language, len(rows))
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    probabilities = cross_val_predict(classifier, texts, labels, cv=folds, method="predict_proba")
    columns = sorted(set(labels))
    doubts = [1 - probabilities[i, columns.index(label)] for i, label in enumerate(labels)]
    # Denied: a sixth of the chance that a guess would have. But TF-IDF denies most rows of a rare
    # class, so no class loses more than a twentieth.
    denied = {
        label: max(
            1 - 0.16 / len(columns),
            np.quantile(
                [d for d, x in zip(doubts, labels, strict=True) if x == label],
                0.95,
                method="higher",
            ),
        )
        for label in columns
    }
    return [
        (0.12 + min(doubt, 0.5)) * (doubt <= denied[label]) / max(len(text), 30) ** 0.7
        for doubt, text, label in zip(doubts, texts, labels, strict=True)
    ]


def choose_rows(sets: list[list[Review]], args: argparse.Namespace) -> list[Review]:
    """Share the token budget among the data sets, by the square root of their size."""
    rows = [row for rows in sets for row in rows]
    lengths = [len(row.text if args.language == "zh" else row.text.split()) + 2 for row in rows]
    if sum(lengths) <= args.max_tokens:
        return rows
    weights = usefulness(rows, args.language)
    parts, start = [], 0
    for size in map(len, sets):
        parts.append(slice(start, start := start + size))
    shares = [sum(lengths[part]) ** 0.5 for part in parts]
    return [
        rows[part][i]
        for part, share in zip(parts, shares, strict=True)
        for i in training.choose(
            lengths[part], weights[part], args.max_tokens * share / sum(shares), args.seed
        )
    ]


def train(sets: list[Splits[Review]], labels: list[str], args: argparse.Namespace) -> Manifest:
    base = encoder.Base(args.language, args.base_model)

    def encode(rows: list[Review]) -> list[Example]:
        return [Example(base.encode(r.text)["input_ids"], labels.index(r.label)) for r in rows]

    rows = choose_rows([splits.train for splits in sets], args)
    held_out = [row for s in sets for row in sample(s.validation, VALIDATION_ROWS, 0)]
    schedule = Schedule(epochs=1, learning_rate=5e-4, batch_tokens=640, checks=3)
    examples = encode(rows), encode(held_out)
    return encoder.fine_tune(base, CLASSIFY, labels, examples, schedule, args)
