"""A text as one vector: the mean of its tokens' vectors, as sentence-transformers has it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from nlpdemo import limits
from nlpdemo.models.batches import by_length
from nlpdemo.models.engines.protocol import Array, Tokens
from nlpdemo.models.tasks import EMBED_SENTENCES, WrongTask
from nlpdemo.models.transformer import load_transformer
from nlpdemo.models.windows import windows
from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import is_word
from nlpdemo.text.segmentation import split_words
from nlpdemo.text.spans import Span
from nlpdemo.text.stop_words import is_content_word

SETTINGS = "sentence_bert_config.json"
KEPT_TEXTS = 2 * limits.DOCUMENTS  # about 2 kB each
STEP_CHARACTERS = 4_000  # of passages, between two reports of progress


@dataclass(frozen=True)
class WordShare(Span):
    """One word's part of a cosine."""

    score: float

    @property
    def is_content(self) -> bool:
        return is_content_word(self.text)


@dataclass(frozen=True)
class Match:
    """Why a passage has its cosine with a query."""

    part: Span  # the window of the passage that is most like the query
    words: list[WordShare]  # in the order of the text
    rest: float  # the part of the cosine that is due to punctuation and to the special tokens


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, EMBED_SENTENCES)
        if not _takes_the_mean(folder) or self.model.special["cls"] is None:
            raise WrongTask(EMBED_SENTENCES)
        trained_on = json.loads((folder / SETTINGS).read_text("utf-8")).get("max_seq_length")
        self.window = min(self.model.window, (trained_on or self.model.positions) - 2)
        self.parameters = self.model.parameters
        # Each text has a slot under its digest, so that the text itself is not kept.
        self._slot = lru_cache(KEPT_TEXTS)(lambda _: list[Array]())

    def query_vector(self, text: str) -> Array:
        return _unit(self._window_vectors([text])[0].mean(axis=0))

    def passage_vectors(self, texts: Sequence[str]) -> list[Array]:
        """For each, (windows, width). A passage is encoded once, even if the work is stopped."""
        slots = {x: self._slot(hashlib.blake2b(x.encode()).digest()) for x in texts}
        new = [text for text, slot in slots.items() if not slot]
        steps = by_length(list(map(len, new)), STEP_CHARACTERS)
        for step in track(steps, "encoding"):
            step_texts = [new[i] for i in step]
            for text, vectors in zip(step_texts, self._window_vectors(step_texts), strict=True):
                slots[text][:] = [vectors]
        return [slots[text][0] for text in texts]

    def match(self, query: Array, passage: str) -> Match:
        """A mean is a sum, so the cosine is a sum too, with one product for each token."""
        clean = normalise(passage)
        encoding = self.model.encode(clean.text)
        best = int((self.passage_vectors([passage])[0] @ query).argmax())
        window = windows(len(encoding.ids), self.window)[best]
        (states,) = self._states([encoding.ids[window.start : window.stop]])
        shares = states @ query / np.linalg.norm(states.sum(axis=0))  # (1 + tokens + 1,)
        offsets = encoding.offsets[window.start : window.stop] or [(0, 0)]
        start, end = offsets[0][0], offsets[-1][1]
        by_character = np.zeros(len(clean.text))
        for (first, last), share in zip(offsets, shares[1:-1], strict=False):
            letters = [i for i in range(first, last) if not clean.text[i].isspace()]
            by_character[letters] += share / max(len(letters), 1)
        words = [
            clean.restore(WordShare(x.text, x.start, x.end, by_character[x.start : x.end].sum()))
            for x in split_words(clean.text)
            if is_word(x.text) and x.start < end and start < x.end
        ]
        part = clean.restore(Span(clean.text[start:end], start, end))
        return Match(part, words, float(shares.sum() - sum(word.score for word in words)))

    def _window_vectors(self, texts: Sequence[str]) -> list[Array]:
        """The model was trained on short texts, so a long one is read in windows of that length."""
        ids = [self.model.encode(normalise(text).text).ids for text in texts]
        cuts = [[row[w.start : w.stop] for w in windows(len(row), self.window)] for row in ids]
        states = iter(self._states([window for cut in cuts for window in cut]))
        return [np.array([_unit(next(states).mean(axis=0)) for _ in cut]) for cut in cuts]

    def _states(self, rows: Sequence[Tokens]) -> list[Array]:
        padded = self.model.logits(rows)
        return [states[: len(row) + 2] for states, row in zip(padded, rows, strict=True)]


def _takes_the_mean(folder: Path) -> bool:
    """A model that pools otherwise, or has a layer after that, would give other vectors here."""
    if not (folder / SETTINGS).is_file() or '.Dense"' in _text(folder / "modules.json"):
        return False
    pooling = json.loads(_text(folder / "1_Pooling" / "config.json") or "{}")
    modes = {name for name, on in pooling.items() if name.startswith("pooling_mode_") and on}
    return modes <= {"pooling_mode_mean_tokens"} and pooling.get("pooling_mode", "mean") == "mean"


def _text(file: Path) -> str:
    return file.read_text("utf-8") if file.is_file() else ""


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
