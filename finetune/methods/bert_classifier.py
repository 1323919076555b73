"""The BERT half of `finetune.sentiment`: it learns from the rows that teach the most."""

import argparse
from collections import Counter
from functools import partial

import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from finetune.common import data, encoder, training
from finetune.common.baseline import tfidf_logistic
from finetune.common.splits import Splits, sample
from finetune.common.training import Example, Schedule
from finetune.methods.calibration import calibrate
from nlpdemo.data.examples import Review
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.classification.bert import prepare

VALIDATION_ROWS = 100  # from each data set, to choose a checkpoint
BATCH_TOKENS = 640
CALIBRATION_ROWS = 300
LABEL_SMOOTHING = 0.03  # some labels are wrong, so the network should never be quite sure


def usefulness(rows: list[Review], language: str) -> list[float]:
    """Favour short rows that TF-IDF finds hard. One that it flatly denies is often mislabelled."""
    texts, labels = [row.text for row in rows], [row.label for row in rows]
    sizes = Counter(labels)
    if len(sizes) == 1:
        return [1.0] * len(rows)
    classifier = tfidf_logistic(language, len(rows))
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    probabilities = cross_val_predict(classifier, texts, labels, cv=folds, method="predict_proba")
    columns = sorted(sizes)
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
        (0.12 + min(doubt, 0.5))
        * (doubt <= denied[x])
        / max(len(text), 30) ** 0.7
        / sizes[x] ** 0.5
        for doubt, text, x in zip(doubts, texts, labels, strict=True)
    ]


def choose_rows(sets: list[Splits[Review]], args: argparse.Namespace) -> list[Review]:
    """Each data set's most useful rows, until they fill its share of the token budget."""
    lengths = [
        [len(row.text if args.language == "zh" else row.text.split()) + 2 for row in splits.train]
        for splits in sets
    ]
    budgets = training.share(args.max_tokens, list(map(sum, lengths)), encoder.emphasis(args))
    rows = []
    for splits, own, budget in zip(sets, lengths, budgets, strict=True):
        if sum(own) <= budget:
            rows += splits.train
        else:
            weights = usefulness(splits.train, args.language)
            rows += [splits.train[i] for i in training.choose(own, weights, budget, args.seed)]
    return rows


def train(sets: list[Splits[Review]], labels: list[str], args: argparse.Namespace) -> Manifest:
    base = encoder.Base(args.language, args.base_model)
    config = {"labels": labels, "names_emoji": True, "truecases": base.is_cased}
    prepared = partial(prepare, config, args.language, base.tokenizer.backend_tokenizer)

    def encode(row: Review) -> Example:
        text = prepared(normalise(row.text).text).text
        return Example(base.encode(text)["input_ids"], labels.index(row.label))

    def held_out(most: int) -> list[Example]:
        return [encode(row) for s in data.scorable(sets) for row in sample(s.validation, most, 0)]

    examples = list(map(encode, choose_rows(sets, args))), held_out(VALIDATION_ROWS)
    schedule = Schedule(1, 5e-4, BATCH_TOKENS, 2, args.batch_rows, LABEL_SMOOTHING)
    finish = partial(calibrate, held_out=held_out(CALIBRATION_ROWS), bf16=args.bf16)
    return encoder.fine_tune(base, CLASSIFY, config, examples, schedule, args, finish)
