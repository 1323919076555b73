"""The trained BiLSTM as a classifier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence

from nlpdemo.classification.network import PADDING, UNKNOWN, BiLSTM, lstm_tokens
from nlpdemo.classification.protocol import Reading
from nlpdemo.models.folder import WEIGHTS, read_vocabulary


class LstmClassifier:
    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        self.ids = {token: i for i, token in enumerate(read_vocabulary(folder))}
        self.network = BiLSTM(**config).eval()
        self.network.load_state_dict(load_file(folder / WEIGHTS))
        self.parameters = sum(tensor.numel() for tensor in self.network.parameters())

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        rows = [
            [self.ids.get(token, UNKNOWN) for token in lstm_tokens(text, self.ids)]
            for text in texts
        ]
        ids = pad_sequence([torch.tensor(row or [UNKNOWN]) for row in rows], batch_first=True)
        with torch.inference_mode():
            logits = self.network(ids, ids != PADDING)  # (texts, 2)
        return [float(positive - negative) for negative, positive in logits]

    def read(self, text: str) -> Reading:
        tokens = lstm_tokens(text, self.ids)
        return Reading(len(tokens), tuple(t for t in tokens if t not in self.ids), windows=1)
