"""Chinese words from a trained network, which tags each character B, M, E or S."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nlpdemo.models import store
from nlpdemo.models.tasks import SEGMENT
from nlpdemo.sequence.bmes import TAGS
from nlpdemo.sequence.viterbi import marginals
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span

if TYPE_CHECKING:
    from nlpdemo.sequence.networks import Segmenter
    from nlpdemo.sequence.neural import NeuralModel, Reading


@dataclass(frozen=True)
class TaggedUnit(Span):
    """A Chinese character, a run of letters or of digits, or a sign."""

    tag: str
    probabilities: dict[str, float]  # of B, M, E and S, given the whole sentence


@dataclass(frozen=True)
class Word(Span):
    spelling: str  # normalised
    units: list[TaggedUnit]


def load_segmenter(folder: Path) -> "NeuralModel[Segmenter]":
    from nlpdemo.sequence.networks import Segmenter
    from nlpdemo.sequence.neural import NeuralModel

    return NeuralModel(folder, SEGMENT, Segmenter)


def segment(text: str, model: store.Source = "neural") -> list[Word]:
    clean = normalise(text)

    def words(reading: "Reading") -> list[Word]:
        chances, found = marginals(reading.lattice).round(6).tolist(), list[list[TaggedUnit]]()
        for unit, tag, row in zip(reading.units, reading.cuts, chances, strict=True):
            found += [[]] if tag in "BS" else []
            tagged = TaggedUnit(
                unit.text, unit.start, unit.end, tag, dict(zip(TAGS, row, strict=True))
            )
            found[-1].append(clean.restore(tagged))
        return [
            clean.restore(Word(word.text, word.start, word.end, word.text, units))
            for word, units in zip(reading.words, found, strict=True)
        ]

    segmenter = store.model_for(SEGMENT, store.find(SEGMENT, model, "zh"))
    return [word for sentence in segmenter.read(clean.text, words) for word in sentence]
