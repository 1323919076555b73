"""Translates a text sentence by sentence, and says where the result is not to be trusted."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.linalg import block_diag

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.batches import by_length
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.runtime.progress import Progress, report
from nlpdemo.text.blocklist import MASK, is_blocked, without_blocked
from nlpdemo.text.language import LANGUAGES
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.topics.translation.beam_search import Hypothesis, Search, search
from nlpdemo.topics.translation.doubts import doubts
from nlpdemo.topics.translation.protocol import WIDEST, Rules, Translator
from nlpdemo.topics.translation.results import Beam, Candidate, Sentence, Token, Translation
from nlpdemo.topics.translation.sources import read_source
from nlpdemo.topics.translation.vocabulary import END

BEAMS = 4
TARGETS = (*LANGUAGES, "fr", "de", "ro")
BATCH_TOKENS, BATCH_SENTENCES = 400, 32


class Translating:
    """One text on its way through one model."""

    def __init__(self, text: str, model: store.Source, language: str, to: str | None) -> None:
        if to is not None:
            limits.check_choice("to", to, TARGETS)
        entry = store.find(TRANSLATE, model, language)
        self.model: Translator = store.model_for(TRANSLATE, entry)
        self.text, self.name, self.language = text, entry.name, language
        self.to = self._target(to)
        self.sources = [
            read_source(x, self.model, (language, self.to)) for x in sentence_spans(text)
        ]
        if not self.sources:
            raise InputError("empty_text")
        self.searches: dict[int, Search] = {}
        self._done: dict[int, Sentence] = {}

    def steps(self, beams: int = BEAMS) -> Iterator[None]:
        """After any of them, `result` gives the translation so far."""
        beams = limits.check_integer("beams", beams, 1, WIDEST)
        self.searches, self._done = {}, {}
        never = [*self.model.vocabulary.blanks, self.model.vocabulary.unknown]
        lengths = [len(source.ids) for source in self.sources]
        for batch in by_length(lengths, BATCH_TOKENS, BATCH_SENTENCES):
            progress = Progress("writing", fraction=len(self.searches) / len(lengths))
            rules = [Rules(beams, 2 * len(self.sources[i].tokens) + 10, never) for i in batch]
            for searches in search(self.model, [self.sources[i].ids for i in batch], rules):
                self.searches.update(zip(batch, searches, strict=True))
                report(progress)
                yield

    def finish(self, beams: int = BEAMS) -> Translation:
        for _ in self.steps(beams):
            pass
        return self.result()

    def result(self) -> Translation:
        sentences = [self._sentence(i) for i in sorted(self.searches)]
        text = sentences[0].text
        for before, sentence in pairwise(sentences):
            between = self.text[before.span.end : sentence.span.start]
            text += ("\n" * between.count("\n") or " " * (self.to != "zh")) + sentence.text
        parts = [x.alignment for x in sentences if x.alignment is not None]
        return Translation(
            text,
            block_diag(*parts) if parts else None,
            sentences,
            [word for sentence in sentences for word in sentence.unknown_words],
            any(sentence.doubts for sentence in sentences),
            *(self.language, self.to, self.name),
        )

    def beams(self, sentence: int) -> list[list[Beam]]:
        """What each step of a sentence's search kept, the likeliest first."""
        found = self.searches[sentence]
        winning = found.best.history()

        def beam(own: Hypothesis, before: Sequence[Hypothesis]) -> Beam:
            pieces = self._pieces(own.history())
            parent = before.index(own.before) if own.before in before else 0
            figures = own.log_probability, own.length, parent
            return Beam(
                _joined(pieces), pieces[-1], *figures, own.token == found.end, own in winning
            )

        return [[beam(x, before) for x in step] for before, step in pairwise([[], *found.steps])]

    def _target(self, to: str | None) -> str:
        directions = self.model.vocabulary.instructions
        targets = [target for source, target in directions if source == self.language]
        if not targets:
            raise InputError(f"cannot_translate_{self.language}", name=self.name)
        if to is None:
            return next((x for x in TARGETS if x in targets), targets[0])
        if to not in targets:
            raise InputError("cannot_translate_to", name=self.name, to=to, choices=targets)
        return to

    def _sentence(self, number: int) -> Sentence:
        if number in self._done:
            return self._done[number]
        source, found = self.sources[number], self.searches[number]
        history, target, rows = found.best.history(), [], []
        pieces = self._pieces(history)
        for at, own in enumerate(history):
            assert own.made_by and own.before
            chance = math.exp(own.log_probability - own.before.log_probability)
            target.append(Token(pieces[at], chance, self._candidates(own, "".join(pieces[:at]))))
            if own.made_by.alignment is not None:
                rows.append(own.made_by.alignment[own.row, : len(source.ids)])
        text, probability = _joined(pieces), math.exp(found.best.score)
        signs = doubts(source, text, probability, (self.language, self.to))
        signs += ["unfinished"] if not found.live and found.best.token != found.end else []
        # The tokens of the instruction share one column.
        columns = [0, *range(len(source.ids) - len(source.tokens) + 1, len(source.ids))]
        sentence = Sentence(
            *(source.span, text, source.tokens, target),
            np.add.reduceat(rows, columns, axis=1) if rows else None,
            probability,
            source.unknown_words,
            signs,
            not found.live,
        )
        return self._done.setdefault(number, sentence) if sentence.finished else sentence

    def _pieces(self, history: Sequence[Hypothesis]) -> list[str]:
        """The classroom's list of words is in English and Chinese. In German, "dick" is "thick"."""
        pieces = [self.model.vocabulary.piece(x.token) for x in history]
        return without_blocked(pieces) if self.to in LANGUAGES else pieces

    def _candidates(self, own: Hypothesis, before: str) -> list[Candidate]:
        assert own.made_by
        pieces = map(self.model.vocabulary.piece, own.made_by.tokens[own.row, :WIDEST].tolist())
        shown = [MASK if self.to in LANGUAGES and is_blocked(x, before) else x for x in pieces]
        return list(map(Candidate, shown, np.exp(own.made_by.log_probabilities[own.row]).tolist()))


def _joined(pieces: Sequence[str]) -> str:
    return "".join(pieces[:-1] if pieces[-1] == END else pieces).strip()
