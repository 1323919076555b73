"""One model's verdict on one text."""

from dataclasses import dataclass
from pathlib import Path

from scipy.special import softmax

from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import Manifest, read_manifest
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime import scheduler
from nlpdemo.topics.classification.protocol import (
    BAG_MODELS,
    POLAR,
    SEQUENCE_MODELS,
    Classifier,
    OwnClassifier,
    Reading,
)


@dataclass(frozen=True)
class Verdict:
    label: str
    positive: float | None  # a probability; None from a model with no label "positive"
    probabilities: dict[str, float]  # by label
    model: str
    language: str
    parameters: int
    seconds: float
    reading: Reading
    eight_bit: bool = False  # whether the weights were rounded for speed, which no engine here does

    @property
    def polar(self) -> bool:
        """Whether the choice was between negative and positive alone."""
        return self.probabilities.keys() == set(POLAR)

    @property
    def explained_label(self) -> str:
        """Sentiment is always explained towards positive, so that a sign keeps its meaning."""
        return "positive" if self.polar else self.label


def load_classifier(folder: Path) -> Classifier:
    manifest = read_manifest(folder)
    if manifest and manifest.architecture in BAG_MODELS + SEQUENCE_MODELS:
        return load_own(folder, manifest)
    from nlpdemo.topics.classification.bert import BertClassifier

    return BertClassifier(folder)


def load_own(folder: Path, manifest: Manifest) -> OwnClassifier:
    if manifest.architecture in BAG_MODELS:
        from nlpdemo.topics.classification.bag import BagClassifier

        return BagClassifier.load(folder, manifest)
    from nlpdemo.topics.classification.sequence import SequenceClassifier

    return SequenceClassifier.load(folder, manifest)


def judge(text: str, model: store.Source, language: str) -> Verdict:
    entry = store.find(CLASSIFY, model, language)
    result = verdict(store.model_for(CLASSIFY, entry), text, entry.name, language)
    if len(result.reading.unknown) == result.reading.tokens:
        raise InputError("nothing_to_read", name=entry.name)
    return result


def verdict(classifier: Classifier, text: str, name: str, language: str) -> Verdict:
    reading, started = classifier.read(text), scheduler.clock()
    shares = softmax(classifier.logits([text])[0])
    seconds = scheduler.clock() - started
    probabilities = dict(zip(classifier.labels, shares.tolist(), strict=True))
    return Verdict(
        classifier.labels[shares.argmax()],
        probabilities.get("positive"),
        probabilities,
        name,
        language,
        classifier.parameters,
        seconds,
        reading,
    )
