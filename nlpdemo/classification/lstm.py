"""The trained BiLSTM as a classifier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch.nn.utils.rnn import pad_sequence

from nlpdemo.classification.network import PADDING, UNKNOWN, BiLSTM, lstm_tokens
from nlpdemo.classification.protocol import Logits, Reading
from nlpdemo.models.folder import WEIGHTS, read_vocabulary


class LstmClassifier:
    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        self.ids = {token: i for i, token in enumerate(read_vocabulary(folder))}
        self.labels: list[str] = config["labels"]
        sizes = config["embedding_size"], config["hidden_size"]
        self.network = BiLSTM(len(self.ids), *sizes, len(self.labels)).eval()
        self.network.load_state_dict(load_file(folder / WEIGHTS))
        self.parameters = sum(tensor.numel() for tensor in self.network.parameters())

    def logits(self, texts: Sequence[str]) -> Logits:
        rows = [
            [self.ids.get(token, UNKNOWN) for token in lstm_tokens(text, self.ids)]
            for text in texts
        ]
        ids = pad_sequence([torch.tensor(row or [UNKNOWN]) for row in rows], batch_first=True)
        with torch.inference_mode():
            logits: Logits = self.network(ids, ids != PADDING).double().numpy()
        return logits

    def read(self, text: str) -> Reading:
        tokens = lstm_tokens(text, self.ids)
        return Reading(len(tokens), tuple(t for t in tokens if t not in self.ids), windows=1)
