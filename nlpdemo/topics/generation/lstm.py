"""An LSTM language model: all that it knows of the text so far is one vector of state."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from nlpdemo.models.folder import WEIGHTS, read_vocabulary
from nlpdemo.models.rounding import load_rounded
from nlpdemo.topics.generation.sampling import Vector
from nlpdemo.topics.generation.vocabulary import BOUNDARY, UNKNOWN, OwnLanguageModel, Vocabulary


class LstmNetwork(nn.Module):
    """Training and the app share it. The embeddings also score the next token, as in GPT-2."""

    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding_size)
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.lstm = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.projection = nn.Linear(hidden_size, embedding_size)
        self.norm = nn.LayerNorm(embedding_size)
        self.bias = nn.Parameter(torch.zeros(vocabulary_size))

    def forward(self, ids: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        vectors = self.embedding(ids)  # (batch, time, embedding)
        hidden, state = self.lstm(nn.functional.layer_norm(vectors, vectors.shape[-1:]), state)
        summary = self.norm(self.projection(hidden))
        return nn.functional.linear(summary, self.embedding.weight, self.bias), state


class Lstm(OwnLanguageModel):
    context = 10**6  # its state has no window
    end_token: int | None = BOUNDARY
    unknown_token: int | None = UNKNOWN

    def __init__(self, folder: Path, config: dict[str, Any]) -> None:
        vocabulary = Vocabulary(read_vocabulary(folder), config["unit"])
        self.vocabulary = vocabulary
        sizes = config["embedding_size"], config["hidden_size"]
        self.network = LstmNetwork(len(vocabulary.tokens), *sizes).eval()
        self.network.load_state_dict(load_rounded(folder / WEIGHTS))
        self.parameters = sum(tensor.numel() for tensor in self.network.parameters())
        self.unwritable = [UNKNOWN]

    @torch.inference_mode()
    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        logits, state = self.network(torch.tensor([tokens]), state)
        return logits[0, -1].double().numpy(), state

    @torch.inference_mode()
    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        ids = torch.tensor(tokens)
        logits, _ = self.network(ids[None, :-1])
        return list((-nn.functional.cross_entropy(logits[0], ids[1:], reduction="none")).tolist())
