"""One model's verdict on one text."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

from nlpdemo.classification.protocol import LABELS, Classifier, Reading
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import read_manifest

MODELS = ("lstm", "bert")


@dataclass(frozen=True)
class Verdict:
    label: str
    positive: float  # a probability
    model: str
    language: str
    parameters: int
    seconds: float
    reading: Reading


def find(model: store.Source, language: str) -> Entry:
    return store.choose(model, MODELS, f"sentiment-{model}-{language}", language)


def load_classifier(folder: Path) -> Classifier:
    manifest = read_manifest(folder)
    if manifest and manifest.architecture == "lstm":
        from nlpdemo.classification.lstm import LstmClassifier

        return LstmClassifier(folder, manifest.config)
    from nlpdemo.classification.bert import BertClassifier

    return BertClassifier(folder)


def probability(log_odds: float) -> float:
    """The softmax of [negative, positive], which depends only on their difference."""
    return (1 + math.tanh(log_odds / 2)) / 2  # 1 / (1 + e^−x), but it cannot overflow


def judge(text: str, model: store.Source, language: str) -> Verdict:
    entry = find(model, language)
    classifier = store.load(entry, load_classifier)
    reading = classifier.read(text)
    if len(reading.unknown) == reading.tokens:
        raise InputError("nothing_to_read", name=entry.name)
    started = time.perf_counter()
    positive = probability(classifier.log_odds([text])[0])
    seconds = time.perf_counter() - started
    label = LABELS[positive >= 0.5]
    return Verdict(label, positive, entry.name, language, classifier.parameters, seconds, reading)
