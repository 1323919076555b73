"""A small CNN's filters slide over a text, and each keeps only the phrase that it likes best."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.data import classroom
from nlpdemo.runtime.memory import model_cache
from nlpdemo.runtime.progress import reported_as
from nlpdemo.topics.classification.sentiment import sentiment_language
from nlpdemo.topics.experiments import training
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import TrainedClassifier
from nlpdemo.topics.networks.reading import Token, tokens_of

RECIPE = Recipe(
    "cnn", hidden=3, epochs=15, learning_rate=0.005, class_weights=True
)  # three filters of each width

_training = threading.Lock()


@dataclass(frozen=True)
class Window:
    tokens: list[Token]  # fewer than the filter's width at the end, where zeros make up the rest
    products: list[float]  # each token's vector · the filter's weights for that place
    value: float  # max(0, their sum + the bias)


@dataclass(frozen=True)
class Filter:
    width: int
    bias: float
    windows: list[Window]  # one that starts at each token
    weight: float  # towards positive, in the last layer

    @property
    def winner(self) -> int:
        return int(np.argmax([window.value for window in self.windows]))

    @property
    def pull(self) -> float:
        return self.weight * self.windows[self.winner].value


@dataclass(frozen=True)
class Convolution:
    tokens: list[Token]
    filters: list[Filter]
    bias: float  # with the filters' pulls, it adds up to the log-odds of positive
    probabilities: dict[str, float]
    classifier: TrainedClassifier  # with its record and its test scores
    language: str

    @property
    def label(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


def small_cnn(language: str) -> TrainedClassifier:
    with _training:  # a class that asks at once trains it once
        return _trained(language)


@model_cache(2)
def _trained(language: str) -> TrainedClassifier:
    """As the Train tab would make it. Every visitor gets it, so Stop may not leave it half made."""
    with reported_as("learning"):
        corpus = Corpus(classroom.table(f"sample-reviews-{language}"), RECIPE.seed)
        return training.finished(training.train(corpus, RECIPE, np.inf, None))


def convolve(text: str, language: str | None = None) -> Convolution:
    language = sentiment_language(limits.check_text(text, limits.MODEL_CHARACTERS), language)
    trained = small_cnn(language)
    model: Any = trained.model
    tokens, weights = tokens_of(text, model, "CNN"), model.network.state_dict()
    vectors = weights["embedding.weight"][[token.id for token in tokens]].numpy()
    positive = model.labels.index("positive")
    last = [
        (weights[x][positive] - weights[x][1 - positive]).tolist()
        for x in ("output.weight", "output.bias")
    ]
    filters: list[Filter] = []
    for layer in model.network.filters:
        for kernel, bias in zip(layer.weight.detach().numpy(), layer.bias.tolist(), strict=True):
            products, width = vectors @ kernel, kernel.shape[1]  # (tokens, places in the filter)
            windows = [
                Window(tokens[start:][:width], own, max(sum(own) + bias, 0))
                for start in range(len(tokens))
                for own in [products[start:].diagonal().tolist()]
            ]
            filters.append(Filter(width, bias, windows, last[0][len(filters)]))
    chances = softmax([0, last[1] + sum(x.pull for x in filters)]).tolist()
    probabilities = dict(zip(("negative", "positive"), chances, strict=True))
    return Convolution(tokens, filters, last[1], probabilities, trained, language)
