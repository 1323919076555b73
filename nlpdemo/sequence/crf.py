"""A linear-chain conditional random field: a weight for each feature and tag, and each tag pair."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from nlpdemo.models.folder import WEIGHTS, read_vocabulary, write_vocabulary
from nlpdemo.sequence.bio import penalties
from nlpdemo.sequence.features import features
from nlpdemo.sequence.viterbi import Lattice, Scores

Weights = Mapping[tuple[str, str], float]


class Crf:
    def __init__(self, folder: Path, tags: list[str]) -> None:
        saved = load_file(folder / WEIGHTS)
        self.tags = tags
        self.rows = {feature: row for row, feature in enumerate(read_vocabulary(folder))}
        self.weights = np.zeros((len(self.rows), len(tags)), np.float32)
        self.weights[saved["features"], saved["tags"]] = saved["weights"]
        self.start, impossible = penalties(tags)
        self.transitions: Scores = saved["transitions"] + impossible  # (previous tag, tag)

    def lattice(self, words: Sequence[str]) -> Lattice:
        emissions = [self.weights[self._known(own)].sum(axis=0) for own in features(words)]
        return Lattice(self.start, self.transitions, np.array(emissions, dtype=float))

    def votes(self, words: Sequence[str], position: int) -> dict[str, Scores]:
        """Each feature of one word that has any weight, with its weight for every tag."""
        own = features(words)[position]
        return {name: self.weights[self.rows[name]] for name in own if name in self.rows}

    def _known(self, own: list[str]) -> list[int]:
        return [self.rows[name] for name in own if name in self.rows]


def write_crf(folder: Path, tags: list[str], states: Weights, transitions: Weights) -> None:
    """`states` is by feature and tag. Most pairs have no weight, and only the rest are stored."""
    rows = {feature: row for row, feature in enumerate(sorted({name for name, _ in states}))}
    write_vocabulary(folder, list(rows))
    steps = [[transitions.get((before, tag), 0) for tag in tags] for before in tags]
    saved: dict[str, NDArray[np.generic]] = {
        "features": np.array([rows[feature] for feature, _ in states], np.int32),
        "tags": np.array([tags.index(tag) for _, tag in states], np.int16),
        "weights": np.array(list(states.values()), np.float16),
        "transitions": np.array(steps, np.float32),
    }
    save_file(saved, folder / WEIGHTS)
