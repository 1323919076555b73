"""A BERT with a tagging head. It scores word pieces, and a word takes its first piece's score."""

import math
from bisect import bisect_right
from functools import partial
from pathlib import Path

import numpy as np
from scipy.special import log_softmax

from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import TAG_ENTITIES, WrongTask
from nlpdemo.models.transformer import is_one_piece, load_transformer
from nlpdemo.models.windows import windows
from nlpdemo.sequence.bio import is_tag, probable_path
from nlpdemo.sequence.protocol import TaggedWord
from nlpdemo.sequence.units import tagging_units
from nlpdemo.sequence.viterbi import Scores
from nlpdemo.text.patterns import is_word
from nlpdemo.text.sentences import lines
from nlpdemo.text.spans import Span
from nlpdemo.text.truecasing import truecase

# Taggers learn from single sentences, so a window is kept to a few sentences' length.
WINDOW = 128
OVERLAP = 40


class BertTagger:
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, TAG_ENTITIES)
        self.tags, self.parameters = self.model.labels, self.model.parameters
        if "O" not in self.tags or not all(map(is_tag, self.tags)):
            raise WrongTask(TAG_ENTITIES)
        manifest = read_manifest(folder)
        self.truecases = bool(manifest and manifest.config.get("truecases"))

    def tag(self, text: str, language: str) -> list[TaggedWord]:
        passages = lines(text)
        knows = partial(is_one_piece, self.model.tokenizer)
        texts = [truecase(x.text, knows) if self.truecases else x.text for x in passages]
        encodings = list(map(self.model.encode, texts))
        scores = self._score_pieces([encoding.ids for encoding in encodings])
        tags, tagged = self.tags, []
        for line, read, encoding, rows in zip(passages, texts, encodings, scores, strict=True):
            words, pieces = first_pieces(tagging_units(line.text, language), encoding.offsets)
            word_rows = rows[pieces]  # (words, tags)
            # An article is part of a name only with a capital, as in "The Hague".
            may_begin = [is_word(x.text) and read[x.start : x.end] != "the" for x in words]
            path = probable_path(word_rows, tags, may_begin)
            for word, row, best in zip(words, word_rows, path, strict=True):
                start, end = line.start + word.start, line.start + word.end
                tagged.append(TaggedWord(word.text, start, end, tags[best], math.exp(row[best])))
        return tagged

    def _score_pieces(self, texts: list[list[int]]) -> list[Scores]:
        """Log-probabilities, (pieces, tags) for each line. Windows split their overlap in half."""
        size = min(WINDOW, self.model.window)
        overlap = min(OVERLAP, size // 3)
        parts = [(i, w) for i, ids in enumerate(texts) for w in windows(len(ids), size, overlap)]
        logits = self.model.logits([texts[i][window.start : window.stop] for i, window in parts])
        scores = [np.zeros((len(ids), len(self.tags))) for ids in texts]
        for (i, window), rows in zip(parts, logits, strict=True):
            skip = overlap // 2 if window.start else 0
            scores[i][window.start + skip : window.stop] = rows[1 + skip : 1 + len(window)]
        return [log_softmax(rows, axis=1) for rows in scores]


def first_pieces(units: list[Span], offsets: list[tuple[int, int]]) -> tuple[list[Span], list[int]]:
    """Each word with the index of its first piece. The tokenizer drops invisible characters."""
    ends = [end for _, end in offsets]
    words, pieces = [], []
    for word in units:
        piece = bisect_right(ends, word.start)
        if piece < len(offsets) and offsets[piece][0] < word.end:
            words.append(word)
            pieces.append(piece)
    return words, pieces
