"""How likely a model finds each token of a text, and the perplexity that sums this up."""

import math
from dataclasses import dataclass

from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span
from nlpdemo.topics.generation.protocol import LanguageModel


@dataclass(frozen=True)
class Scored(Span):
    """One token; or all those that spell one character, with their probabilities multiplied."""

    log_probability: float | None  # None for the first token, if nothing comes before it
    unknown: bool  # the probability is then that of any word outside the vocabulary

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability or 0.0)

    @property
    def bits(self) -> float:
        return -(self.log_probability or 0.0) / math.log(2)


@dataclass(frozen=True)
class Surprise:
    tokens: list[Scored]
    predicted: int  # how many tokens the two figures below are over
    log_probability: float
    perplexity: float  # e^(−log_probability / predicted)


def score_text(model: LanguageModel, text: str, whole: bool = False) -> Surprise:
    """A `whole` text also has its end predicted, as it does in training."""
    clean = normalise(text)
    encoded = model.encode(clean.text.rstrip(" \t"))
    ending = [model.end_token] if whole and model.end_token is not None else []
    tokens = encoded.tokens + ending
    if len(tokens) < 2:
        raise InputError("too_short_to_score")
    scores = _in_windows(model, tokens)
    own: list[float | None] = [None, *scores][len(encoded.opening) :]
    spans: list[Scored] = []
    for token, offsets, score in zip(encoded.ids, encoded.offsets, own, strict=False):
        start, end = clean.source_offsets(*offsets)
        if spans and start < spans[-1].end:
            before = spans.pop()
            start, end = before.start, max(end, before.end)
            earlier = before.log_probability
            score = None if earlier is None or score is None else earlier + score
        spans.append(Scored(text[start:end], start, end, score, token == model.unknown_token))
    total = sum(scores)
    return Surprise(spans, len(scores), total, math.exp(-total / len(scores)))


def _in_windows(model: LanguageModel, tokens: list[int]) -> list[float]:
    """Past the model's context, windows overlap so that each token has at least half of one."""
    half = model.context // 2
    scores: list[float] = []
    for start in track(range(0, max(len(tokens) - model.context + half, 1), half), "reading"):
        window = model.log_probabilities(tokens[start : start + model.context])
        scores += window[len(scores) - start :]
    return scores
