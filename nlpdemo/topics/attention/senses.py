"""One word in several sentences: BERT gives it a new vector in each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.text.normalisation import spelling
from nlpdemo.text.segmentation import find_word, segment
from nlpdemo.text.spans import Span
from nlpdemo.topics.attention.encoder import word_vectors
from nlpdemo.topics.tokenization.pipeline import stem
from nlpdemo.topics.vectors.space import check_word
from nlpdemo.topics.vectors.storage import Matrix, unit

SENTENCE_CHARACTERS = 300
INFLECTION = re.compile(r"[a-z]?(e?s|ed|ing)")  # as in bats, cities and batted


@dataclass(frozen=True)
class Use:
    sentence: str
    start: int  # of the word's first occurrence
    end: int
    nearest: int  # the other sentence whose vector is closest
    cosine: float  # with that one

    @property
    def form(self) -> str:
        """The word as a table of static vectors would look it up."""
        return self.sentence[self.start : self.end].lower()


@dataclass(frozen=True)
class Senses:
    uses: list[Use]
    cosines: Matrix  # (sentences, sentences)
    points: Matrix  # (sentences, 2), by PCA
    variance_kept: float
    model: str
    layer: int


def senses(word: str, sentences: Sequence[str], language: str) -> Senses:
    word = check_word(word)
    limits.check_count(len(sentences), limits.SENTENCES, "too_many_lines")
    if len(sentences) < 2:
        raise InputError("two_sentences")
    entry = store.find(FILL_MASK, "bert", language)
    encoder = store.model_for(FILL_MASK, entry)
    layer = encoder.config.num_hidden_layers
    spans = []
    for number, sentence in enumerate(sentences, 1):
        limits.check_text(sentence, SENTENCE_CHARACTERS)
        if (found := find_form(word, sentence)) is None:
            raise InputError("word_not_in_line", word=word, line=number)
        spans.append(found)
    vectors = word_vectors(encoder, [(x, [at]) for x, at in zip(sentences, spans, strict=True)])
    for unread in np.flatnonzero(~vectors.any(axis=1)):
        raise InputError("word_not_in_line", word=word, line=int(unread) + 1)

    directions = unit(np.array(vectors, float))
    cosines = directions @ directions.T
    others = np.where(np.eye(len(sentences), dtype=bool), -np.inf, cosines)
    uses = [
        Use(sentence, span.start, span.end, int(row.argmax()), float(row.max()))
        for sentence, span, row in zip(sentences, spans, others, strict=True)
    ]
    left, strengths, _ = np.linalg.svd(directions - directions.mean(0), full_matrices=False)
    variance = strengths**2 + 1e-12
    kept = float(variance[:2].sum() / variance.sum())
    return Senses(uses, cosines, (left * strengths)[:, :2].round(6), kept, entry.name, layer)


def find_form(word: str, sentence: str) -> Span | None:
    """The word as it is spelt, or else a regular inflection: "Bats" or "batted" for "bat"."""
    forms = (own for own in segment(sentence) if _inflects(spelling(word), spelling(own.text)))
    return find_word(word, sentence) or next(forms, None)


def _inflects(*pair: str) -> bool:
    """The ending alone would join "hoping" to "hop", and the stem "organization" to "organ"."""
    base, form = sorted(pair, key=len)
    ending = form.removeprefix(re.sub("[ey]$", "", base))
    return bool(INFLECTION.fullmatch(ending)) and stem(base) == stem(form)
