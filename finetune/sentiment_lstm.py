"""The LSTM half of `finetune.sentiment`: a BiLSTM whose embeddings start from word vectors."""

import argparse
from collections import Counter
from pathlib import Path

import torch
from safetensors.torch import save_file
from sklearn.decomposition import PCA
from torch import Tensor, nn

from finetune import data, run, training
from finetune.formats import Review
from finetune.training import Example, Schedule
from nlpdemo.classification.network import SPECIAL_TOKENS, UNKNOWN, BiLSTM, lstm_tokens
from nlpdemo.classification.protocol import LABELS
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import WEIGHTS, Manifest, write_vocabulary
from nlpdemo.vectors.storage import read_vectors

EMBEDDING_SIZE = 128
HIDDEN_SIZE = 128
BORROWED_WORDS = 12_000  # common words that the reviews lack are still known by their vectors
WORD_DROPOUT = 0.1
LABEL_SMOOTHING = 0.1  # some labels are wrong, so the network should never be quite sure


class WithLoss(nn.Module):
    """What Trainer needs. Hiding a few tokens teaches the network what to do with [UNK]."""

    def __init__(self, network: BiLSTM) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> tuple[Tensor]:
        if self.training:
            hidden = torch.rand_like(input_ids, dtype=torch.float) < WORD_DROPOUT
            input_ids = input_ids.masked_fill(hidden, UNKNOWN)
        logits = self.network(input_ids, attention_mask)
        return (nn.functional.cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING),)


def starting_vectors(folder: Path) -> dict[str, Tensor]:
    """The vectors of those words that can be a token, cut down to the embedding's size."""
    words, vectors = read_vectors(folder)
    size = min(EMBEDDING_SIZE, *vectors.shape)
    reduced = torch.zeros(len(words), EMBEDDING_SIZE)
    reduced[:, :size] = torch.from_numpy(PCA(size, random_state=0).fit_transform(vectors))
    reduced *= 0.4 / reduced.std()
    return {w: row for w, row in zip(words, reduced, strict=True) if w in lstm_tokens(w)}


def train(sets: list[data.Splits[Review]], args: argparse.Namespace) -> Manifest:
    rows = [row for splits in sets for row in splits.train]
    vectors = starting_vectors(Path(args.vectors or SHIPPED / f"vectors-{args.language}"))
    counts = Counter(token for row in rows for token in lstm_tokens(row.text))
    seen = [token for token, count in counts.most_common() if count > 2 or token in vectors]
    vocabulary = list(dict.fromkeys(SPECIAL_TOKENS + seen + list(vectors)[:BORROWED_WORDS]))
    ids = {token: i for i, token in enumerate(vocabulary)}

    def encode(rows: list[Review]) -> list[Example]:
        return [
            Example([ids.get(t, UNKNOWN) for t in lstm_tokens(r.text, ids)] or [UNKNOWN], r.label)
            for r in rows
        ]

    config = {
        "vocabulary_size": len(vocabulary),
        "embedding_size": EMBEDDING_SIZE,
        "hidden_size": HIDDEN_SIZE,
        "classes": len(LABELS),
    }
    network = BiLSTM(**config)
    with torch.no_grad():
        network.embedding.weight *= 0.1
        for token in ids.keys() & vectors.keys():
            network.embedding.weight[ids[token]] = vectors[token]

    held_out = [row for splits in sets for row in splits.validation]
    epochs = args.epochs or 3
    schedule = Schedule(
        epochs, learning_rate=2e-3, batch_tokens=1024, checks=2 * epochs, batch_rows=args.batch_rows
    )
    report = training.fit(WithLoss(network), encode(rows), encode(held_out), schedule, args)

    args.output.mkdir(parents=True, exist_ok=True)
    save_file(network.half().cpu().state_dict(), args.output / WEIGHTS)
    write_vocabulary(args.output, vocabulary)
    return Manifest("sentiment", "lstm", args.language, config, run.provenance(args, **report))
