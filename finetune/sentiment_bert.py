"""The BERT half of `finetune.sentiment`: a LoRA adapter, on the rows that teach the most."""

import argparse

from sklearn.model_selection import StratifiedKFold, cross_val_predict
from transformers import AutoModelForSequenceClassification

from finetune import data, lora, run, training
from finetune.baseline import tfidf_logistic
from finetune.formats import Review
from finetune.training import Example, Schedule
from nlpdemo.classification.protocol import LABELS
from nlpdemo.models.catalog import BASE_MODELS
from nlpdemo.models.folder import Manifest

VALIDATION_ROWS = 150  # from each data set


def usefulness(rows: list[Review], language: str) -> list[float]:
    """Favour short rows that TF-IDF finds hard. One that it flatly denies is often mislabelled."""
    texts, labels = [row.text for row in rows], [row.label for row in rows]
    classifier = tfidf_logistic(language, len(rows))
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    probabilities = cross_val_predict(classifier, texts, labels, cv=folds, method="predict_proba")
    doubts = [1 - probabilities[i, label] for i, label in enumerate(labels)]
    return [
        (0.12 + min(doubt, 0.5)) * (doubt < 0.92) / max(len(text), 30) ** 0.7
        for doubt, text in zip(doubts, texts, strict=True)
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


def train(sets: list[data.Splits[Review]], args: argparse.Namespace) -> Manifest:
    base = args.base_model or BASE_MODELS[args.language]
    tokenizer = lora.load_tokenizer(base, args.language)

    def encode(rows: list[Review]) -> list[Example]:
        return [Example(tokenizer(r.text, truncation=True)["input_ids"], r.label) for r in rows]

    rows = choose_rows([splits.train for splits in sets], args)
    held_out = [row for s in sets for row in data.sample(s.validation, VALIDATION_ROWS, 0)]
    model = lora.adapt(AutoModelForSequenceClassification, base, "SEQ_CLS", list(LABELS))
    schedule = Schedule(args.epochs or 1, learning_rate=5e-4, batch_tokens=640, checks=3)
    report = training.fit(model, encode(rows), encode(held_out), schedule, args)

    lora.save(model, tokenizer, args.output)
    config = {"base_model": base, "labels": LABELS}
    return Manifest("sentiment", "lora", args.language, config, run.provenance(args, **report))
