"""BERT, with the adapter that makes it write from left to right, as a language model."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nlpdemo.models.causal_bert import STAND_INS
from nlpdemo.models.folder import read_vocabulary
from nlpdemo.topics.generation.decoder import Decoder
from nlpdemo.topics.generation.sampling import STEADY, Vector
from nlpdemo.topics.generation.vocabulary import BOUNDARY, UNKNOWN, OwnLanguageModel, Vocabulary


class BertLanguageModel(Decoder, OwnLanguageModel):
    end_token: int | None = BOUNDARY
    unknown_token: int | None = UNKNOWN
    sampling = STEADY

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        super().__init__(folder)
        self.vocabulary = Vocabulary(read_vocabulary(folder), config["unit"])
        self.context = config["context"]
        self.unwritable = [UNKNOWN]
        # “ and 「 are one token to BERT, so each would get half of its probability, and a quotation
        # could open with one kind and close with the other. All of it goes to the first kind.
        ids = self.vocabulary.ids
        twins = {ids[a]: ids[b] for a, b in STAND_INS.items() if a in ids and b in ids}
        self._usual, self._twins = list(twins), list(twins.values())

    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        logits, state = super().step(tokens, state)
        logits[self._usual] += math.log(2)
        logits[self._twins] = -math.inf
        return logits, state

    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        scores = zip(tokens[1:], super().log_probabilities(tokens), strict=True)
        return [x + math.log(2) * (token in self._usual + self._twins) for token, x in scores]
