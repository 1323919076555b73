"""What drove a verdict: leave each part out of the whole text, and see how far the answer moves.

A short text is explained word by word. That would take a long one minutes, so it is explained from
the top down: groups of sentences, the sentences of one group, and the words of one sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp, softmax

from nlpdemo.models import store
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime.progress import track
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span
from nlpdemo.topics.classification.occlusion import Gaps, OneReading, occluder
from nlpdemo.topics.classification.passages import Passage, groups, passages
from nlpdemo.topics.classification.protocol import NEUTRAL, SENTIMENTS, Classifier, Logits

Place = tuple[int, int]  # a start and an end in the text

SLIGHT = 0.2  # an effect of less than this moves a probability by under five points


@dataclass(frozen=True)
class Influence(Span):
    effect: float  # log-odds with it, minus without: above 0 it pulls towards the label
    without: float  # the probability of the label with this left out
    copies: int  # how many times it is said. All of them were left out together


@dataclass(frozen=True)
class Part(Influence):
    alone: dict[str, float]  # each label's probability for this part, read on its own
    passages: range  # those of the text that it consists of


@dataclass(frozen=True)
class Level:
    parts: list[Part]
    opened: Part  # the one that the next level divides


@dataclass(frozen=True)
class Attribution:
    label: str
    log_odds: float  # of the label, for the whole text
    levels: list[Level]  # from the coarsest down to one sentence; none for a short text
    words: list[Influence]  # of that sentence, or of all of a short text
    # Only if all those effects are slight: the same words' effects on their own sentence.
    words_alone: list[Influence]
    two_way: bool = False  # neutral was set aside, so the odds are of positive against negative


def explain(
    text: str, model: store.Source, language: str, label: str, place: Place | None = None
) -> Attribution:
    return explainer(text, model, language, label).explain(place)


def explainer(text: str, model: store.Source, language: str, label: str) -> "Explainer":
    return Explainer(store.model_for(CLASSIFY, store.find(CLASSIFY, model, language)), text, label)


def leave_one_out(
    classifier: Classifier, text: str, label: str, place: Place | None = None
) -> Attribution:
    return Explainer(classifier, text, label).explain(place)


class Explainer:
    """Explains one verdict. It keeps what it has worked out, so opening another part costs less.

    Effects are in log-odds, because a probability near 0 or 1 hardly moves whatever is left out.
    """

    def __init__(self, classifier: Classifier, text: str, label: str) -> None:
        self.classifier, self.clean, self.label = classifier, normalise(text), label
        self.two_way = set(classifier.labels) == set(SENTIMENTS) and label != NEUTRAL
        self.columns = [
            i for i, x in enumerate(classifier.labels) if x != NEUTRAL or not self.two_way
        ]
        self.column = classifier.labels.index(label)
        self.occluder = occluder(classifier, self.clean)
        (self.log_odds,) = self._log_odds(self.occluder.whole)
        # In a mean over windows each copy has its share, and none hides those in other windows.
        self.passages = passages(self.clean.text, isinstance(self.occluder, OneReading))
        self._parts: dict[range, list[Part]] = {}

    def explain(self, place: Place | None = None) -> Attribution:
        """Each level opens the part that holds `place`, or else its weightiest."""
        levels, stretch = [], range(len(self.passages))
        while len(stretch) > 1:
            if stretch not in self._parts:
                self._parts[stretch] = self._weigh_parts(groups(stretch))
            parts = self._parts[stretch]
            asked = [x for x in parts if place and x.start <= place[0] and place[1] <= x.end]
            levels.append(Level(parts, max(asked or parts, key=self._weight)))
            stretch = levels[-1].opened.passages
        passage = self.passages[stretch.start]
        words = self._weigh([[word] for word in passage])
        covered = levels and all(abs(word.effect) < SLIGHT for word in words)
        alone = self._words_alone(passage) if covered else []
        return Attribution(self.label, self.log_odds, levels, words, alone, self.two_way)

    def _log_odds(self, logits: Logits) -> list[float]:
        return log_odds(logits[:, self.columns], self.columns.index(self.column))

    def _weight(self, part: Part) -> tuple[float, float]:
        """How far it pulls towards the verdict; among equals, how sure it is of that on its own."""
        winner = self.columns[self.occluder.whole[0, self.columns].argmax()]
        pull = part.effect if winner == self.column else -part.effect
        return round(pull, 1), part.alone[self.classifier.labels[winner]]

    def _weigh(self, stretches: Sequence[Passage]) -> list[Influence]:
        if not stretches:
            return []
        rest = self._log_odds(self.occluder.without([_gaps(words) for words in stretches]))
        influences = []
        for words, without in zip(stretches, rest, strict=True):
            start, end = self.clean.source_offsets(words[0].start, words[-1].end)
            copies = 1 + min(len(word.repeats) for word in words)
            effect, share = self.log_odds - without, float(expit(without))
            influences.append(
                Influence(self.clean.source[start:end], start, end, effect, share, copies)
            )
        return influences

    def _weigh_parts(self, stretches: list[range]) -> list[Part]:
        words = [[word for i in stretch for word in self.passages[i]] for stretch in stretches]
        parts = []
        weighed = list(zip(self._weigh(words), stretches, strict=True))
        for influence, stretch in track(weighed, "explaining"):
            shares = softmax(self.classifier.logits([influence.text])[0]).tolist()
            alone = dict(zip(self.classifier.labels, shares, strict=True))
            parts.append(Part(**vars(influence), alone=alone, passages=stretch))
        return parts

    def _words_alone(self, passage: Passage) -> list[Influence]:
        """Blanks take the place of what came before, so that the offsets stay those of the text."""
        start, end = passage[0].start, passage[-1].end
        alone = leave_one_out(self.classifier, " " * start + self.clean.text[start:end], self.label)
        return [self.clean.restore(word) for word in alone.words]


def log_odds(logits: Logits, column: int) -> list[float]:
    """ln(p / (1 − p)) for one label. Between two labels, it is the difference of their scores."""
    rivals = logsumexp(np.delete(logits, column, axis=1), axis=1)
    return [float(x) for x in logits[:, column] - rivals]


def _gaps(words: Passage) -> Gaps:
    return [(copy.start, copy.end) for word in words for copy in (word, *word.repeats)]
