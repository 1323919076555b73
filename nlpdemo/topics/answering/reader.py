"""An encoder reads the question and the passage together, and scores each token twice."""

from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.engines.protocol import Tokens
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import ANSWER
from nlpdemo.models.transformer import load_transformer, second_start
from nlpdemo.models.windows import windows
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span
from nlpdemo.topics.answering import spans
from nlpdemo.topics.answering.abstention import Abstention, Evidence
from nlpdemo.topics.answering.results import Answer, Candidate, Token
from nlpdemo.topics.answering.support import content_words

CANDIDATES = 5
WINDOW = 384  # tokens, with the question. Published readers are usually trained on so many.
_IN_A_WORD = regex.compile(r"(?<=[\w--\p{Han}])[\w--\p{Han}]", regex.V1)


class Reader:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        borrows = manifest and manifest.architecture == store.ON_FINISHED_READER
        finished = store.base_of(folder) if borrows else None
        self.model = load_transformer(store.locate(finished) if finished else folder, ANSWER)
        self.parameters = self.model.parameters
        config = manifest.config if manifest else {}
        self.abstention = Abstention(**config.get("abstention", {}))
        self.window = min(config.get("window", WINDOW), self.model.window + 2)
        self.overlap = self.window // 3
        # There are far more long spans than short ones, and some readers are drawn to them.
        self.penalties = config.get("length_penalty", 0) * np.log(np.arange(1, spans.LONGEST + 1))

    def answer(self, question: str, passage: str, language: str) -> Answer:
        clean = normalise(passage)
        encoding = self.model.encode(clean.text)
        offsets = encoding.offsets
        if not offsets:
            raise InputError("no_passages")

        def span(first: int, last: int) -> tuple[str, int, int]:
            start, end = clean.source_offsets(offsets[first][0], offsets[last][1])
            return passage[start:end], start, end

        read = self._read(self.model.encode(normalise(question).text).ids, encoding.ids)
        scores = spans.span_scores(read, _continues(clean.text, offsets)) - self.penalties
        if not np.isfinite(scores).any():  # one word, of more pieces than an answer may have
            raise InputError("no_words")
        shares, best = softmax(scores), list(islice(spans.best_first(scores), CANDIDATES))
        candidates = []
        for i, j in best:
            penalty, share = float(self.penalties[j - i]), float(shares[i, j - i])
            both = spans.scored_in(read, i, j).scores(i, j)
            candidates.append(Candidate(*span(i, j), *both, penalty, share))
        winner, tokens = spans.scored_in(read, *best[0]), []
        edges = zip(shares.sum(axis=1).tolist(), spans.end_shares(shares).tolist(), strict=True)
        for i, probabilities in enumerate(edges):
            window = winner if i in winner.tokens else spans.scored_in(read, i, i)
            tokens.append(Token(*span(i, i), *window.scores(i, i), *probabilities))

        asked = content_words(question, [passage])
        coverage = sum(word.found for word in asked) / len(asked) if asked else 1.0
        evidence = Evidence(float(scores.max()), winner.no_answer, coverage)
        answerable = self.abstention.answerable(evidence)
        given = answerable >= self.abstention.threshold
        return Answer(
            *(span(*best[0]) if given else ("", 0, 0)),
            probability=candidates[0].probability * answerable * given,
            answerable=answerable,
            evidence=evidence,
            abstention=self.abstention,
            candidates=candidates,
            tokens=tokens,
            windows=[Span(*span(x.tokens[0], x.tokens[-1])) for x in read],
            question_words=asked,
            language=language,
        )

    def _read(self, question: Tokens, passage: Tokens) -> list[spans.Window]:
        """Each window has the whole question before it."""
        most = min(limits.QUESTION_TOKENS, self.overlap)
        limits.check_count(len(question), most, "question_too_many_tokens")
        room = self.window - second_start(question) - 1
        cuts = windows(len(passage), room, min(self.overlap, room // 2))
        logits = self.model.pair_logits(question, [passage[x.start : x.stop] for x in cuts])
        read = []
        for cut, rows in zip(cuts, logits, strict=True):
            starts, ends = rows[second_start(question) :][: len(cut)].T
            read.append(spans.Window(cut, starts, ends, float(rows[0].sum())))
        return read


def _continues(text: str, offsets: list[tuple[int, int]]) -> NDArray[np.bool_]:
    """Whether each token goes on the word before it, or even on the same character."""
    later = (
        start < before or bool(_IN_A_WORD.match(text, start))
        for (_, before), (start, _) in pairwise(offsets)
    )
    return np.array([False, *later])
