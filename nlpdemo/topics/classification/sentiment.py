"""One model's verdict on one text."""

from dataclasses import dataclass, replace
from pathlib import Path

from scipy.special import softmax

from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import Manifest, read_manifest
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime import scheduler
from nlpdemo.text.emoji_names import has_emoji
from nlpdemo.text.language import detect, model_language
from nlpdemo.text.traditional import Script
from nlpdemo.topics.classification.protocol import (
    BAG_MODELS,
    NEUTRAL,
    POLAR,
    SENTIMENTS,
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
    def three_way(self) -> bool:
        return self.probabilities.keys() == set(SENTIMENTS)

    @property
    def is_opinion(self) -> bool:
        return self.polar or (self.three_way and self.label != NEUTRAL)

    @property
    def explained_label(self) -> str:
        """An opinion is always explained towards positive, so that a sign keeps its meaning."""
        return "positive" if self.is_opinion else self.label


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


def sentiment_language(text: str, language: str | None = None) -> str:
    """Emoji need no words beside them. On their own, they go to the English models."""
    only_emoji = language is None and has_emoji(text) and detect(text) is None
    return "en" if only_emoji else model_language(text, language)


def judge(text: str, model: store.Source, language: str, neutral: bool = True) -> Verdict:
    entry = store.find(CLASSIFY, model, language)
    result = verdict(store.model_for(CLASSIFY, entry), text, entry.name, language, neutral)
    if len(result.reading.unknown) == result.reading.tokens:
        raise InputError("nothing_to_read", name=entry.name)
    return result


def verdict(
    classifier: Classifier, text: str, name: str, language: str, neutral: bool = True
) -> Verdict:
    reading, script = classifier.read(text), Script(text)
    reading = replace(reading, unknown=tuple(map(script.word, reading.unknown)))
    started = scheduler.clock()
    scores = dict(zip(classifier.labels, classifier.logits([text])[0], strict=True))
    seconds = scheduler.clock() - started
    if not neutral and scores.keys() == set(SENTIMENTS):
        del scores[NEUTRAL]
    probabilities = dict(zip(scores, softmax(list(scores.values())).tolist(), strict=True))
    return Verdict(
        max(scores, key=scores.__getitem__),
        probabilities.get("positive"),
        probabilities,
        name,
        language,
        classifier.parameters,
        seconds,
        reading,
    )
