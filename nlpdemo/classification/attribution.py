"""Which words drove a verdict: leave each one out and see how far the answer moves."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from nlpdemo.classification.protocol import Classifier, Logits
from nlpdemo.classification.sentiment import find, load_classifier
from nlpdemo.models import store
from nlpdemo.progress import track
from nlpdemo.text.segmentation import segment
from nlpdemo.text.spans import Span

# Each word costs one more reading of the text, so the work grows with the square of its length.
MOST_WORDS = 60
MOST_CHARACTERS = 400
_BATCH = 8


@dataclass(frozen=True)
class Influence(Span):
    effect: float  # log-odds with the word, minus without: above 0 it pulls towards the label
    without: float  # the probability of the label with this word left out


@dataclass(frozen=True)
class Attribution:
    label: str
    words: list[Influence]
    total_words: int  # more than len(words) if only the opening was explained, read on its own


def explain(text: str, model: store.Source, language: str, label: str) -> Attribution:
    return leave_one_out(store.load(find(model, language), load_classifier), text, label)


def leave_one_out(classifier: Classifier, text: str, label: str) -> Attribution:
    """In log-odds, because a probability near 0 or 1 hardly moves whatever is left out."""
    every_word = segment(text)
    first = every_word[0]
    words = [w for w in every_word[:MOST_WORDS] if w.end - first.start <= MOST_CHARACTERS] or [
        first
    ]
    opening = text[: words[-1].end]
    variants = [opening] + [_without(opening, word) for word in words]
    batches = [variants[i : i + _BATCH] for i in range(0, len(variants), _BATCH)]
    logits = np.vstack([classifier.logits(batch) for batch in track(batches, "explaining")])
    whole, *rest = log_odds(logits, classifier.labels.index(label))
    influences = [
        Influence(word.text, word.start, word.end, whole - without, float(expit(without)))
        for word, without in zip(words, rest, strict=True)
    ]
    return Attribution(label, influences, len(every_word))


def log_odds(logits: Logits, column: int) -> list[float]:
    """ln(p / (1 − p)) for one label. Between two labels, it is the difference of their scores."""
    rivals = logsumexp(np.delete(logits, column, axis=1), axis=1)
    return [float(x) for x in logits[:, column] - rivals]


def _without(text: str, word: Span) -> str:
    """A space fills the gap, or "good,bad" without its comma would become a new word."""
    return f"{text[: word.start]} {text[word.end :]}"
