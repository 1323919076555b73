"""Running a network that sits on the frozen encoder: from a text to its words and their vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from nlpdemo.models import store
from nlpdemo.models.batches import by_length
from nlpdemo.models.folder import WEIGHTS, read_manifest
from nlpdemo.models.rounding import load_rounded
from nlpdemo.models.tasks import Task, WrongTask
from nlpdemo.models.transformer import BATCH_TOKENS
from nlpdemo.runtime import scheduler
from nlpdemo.runtime.progress import track
from nlpdemo.sequence import bmes
from nlpdemo.sequence.frozen_encoder import FrozenEncoder, Loader
from nlpdemo.sequence.lexicon import Lexicon
from nlpdemo.sequence.networks import Segmenter, WordReader, clues, unit_inputs, word_inputs
from nlpdemo.sequence.viterbi import Lattice, viterbi
from nlpdemo.text.spans import Span

Network = TypeVar("Network", bound=Segmenter | WordReader)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Reading:
    """One sentence. Its offsets are into the normalised text."""

    units: list[bmes.Unit]
    lattice: Lattice  # of B, M, E and S
    cuts: list[str]  # the best path through it
    words: list[Span]
    vectors: Tensor | None  # of a `WordReader`: (1, [CLS] + words + [SEP], width)


class NeuralModel(Generic[Network]):
    def __init__(self, folder: Path, task: Task, kind: Callable[[Any], Network]) -> None:
        manifest, base = read_manifest(folder), store.base_of(folder)
        if not (manifest and base and manifest.architecture == store.ON_FROZEN_ENCODER):
            raise WrongTask(task)
        self.base, self.config, self.network = base, manifest.config, kind(manifest.config)
        self.network.load_state_dict(load_rounded(folder / WEIGHTS))
        self.lexicon = Lexicon.load(folder) if "lexicon" in self.config else None
        self.parameters = sum(x.numel() for x in self.network.eval().parameters())

    @property
    def encoder(self) -> FrozenEncoder:
        """It is asked for each time, so that the store can unload it."""
        return store.load(self.base, Loader(tuple(self.config["layers"])))

    def read(self, text: str, finish: Callable[[Reading], Result]) -> list[Result]:
        """`finish` of each sentence of a normalised text. It may use the network."""
        encoder = self.encoder
        sentences, results = bmes.unit_sentences(text), dict[int, Result]()

        @torch.inference_mode()
        def run(batch: Sequence[list[bmes.Unit]], states: Sequence[Any]) -> list[Result]:
            return list(map(finish, self._readings(text, batch, states)))

        for numbers in track(by_length([len(x) + 2 for x in sentences], BATCH_TOKENS), "reading"):
            batch = [sentences[i] for i in numbers]
            states = encoder.read([_alone(text, units) for units in batch])
            results.update(zip(numbers, scheduler.run(partial(run, batch, states)), strict=True))
        return [results[i] for i in range(len(sentences))]

    def _readings(
        self, text: str, sentences: Sequence[list[bmes.Unit]], states: Sequence[Any]
    ) -> list[Reading]:
        network: Any = self.network
        segmenter = network.segmenter if isinstance(network, WordReader) else network
        vectors = segmenter(*unit_inputs(states, [clues(x, self.lexicon) for x in sentences]))
        scores = segmenter.bmes(vectors).log_softmax(-1).numpy()  # (sentences, units, 4)
        lattices = [
            bmes.lattice(x, rows[1 : 1 + len(x)]) for x, rows in zip(sentences, scores, strict=True)
        ]
        cuts = [[bmes.TAGS[tag] for tag in viterbi(lattice).path] for lattice in lattices]
        inside = list(map(bmes.words_of, cuts))
        read = network(vectors, *word_inputs(inside)) if network is not segmenter else None
        readings = []
        for row, units in enumerate(sentences):
            edges = [(units[x.start].start, units[x.stop - 1].end) for x in inside[row]]
            words = [Span(text[start:end], start, end) for start, end in edges]
            own = None if read is None else read[row : row + 1, : len(words) + 2]
            readings.append(Reading(units, lattices[row], cuts[row], words, own))
        return readings


def _alone(text: str, units: Sequence[Span]) -> tuple[str, list[Span]]:
    """A sentence, with its units' offsets counted from its own start."""
    at = units[0].start
    return text[at : units[-1].end], [unit.shifted(-at) for unit in units]
