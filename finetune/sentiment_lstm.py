"""The LSTM half of `finetune.sentiment`: a BiLSTM whose embeddings start from word vectors."""

import argparse
from collections import Counter

import torch
from safetensors.torch import save_file
from sklearn.decomposition import PCA
from torch import Tensor, nn

from finetune import data, run, training
from finetune.formats import Review
from finetune.training import Example, Schedule
from nlpdemo.classification.network import SPECIAL_TOKENS, UNKNOWN, BiLSTM, lstm_tokens
from nlpdemo.models.folder import WEIGHTS, Manifest, write_vocabulary
from nlpdemo.vectors.space import MODELS, VectorSpace, space_for

EMBEDDING_SIZE = 128
HIDDEN_SIZE = 128
BORROWED_WORDS = 12_000  # common words that the reviews lack are still known by their vectors
BATCH_TOKENS = 1024
FEWEST_STEPS, MOST_EPOCHS = 200, 30  # a small data set is read more than the usual three times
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


def starting_vectors(space: VectorSpace) -> dict[str, Tensor]:
    """The vectors of those words that can be a token, cut down to the embedding's size."""
    words, vectors = space.words, space.vectors
    size = min(EMBEDDING_SIZE, *vectors.shape)
    reduced = torch.zeros(len(words), EMBEDDING_SIZE)
    reduced[:, :size] = torch.from_numpy(PCA(size, random_state=0).fit_transform(vectors))
    reduced *= 0.4 / reduced.std()
    return {w: row for w, row in zip(words, reduced, strict=True) if w in lstm_tokens(w)}


def train(sets: list[data.Splits[Review]], labels: list[str], args: argparse.Namespace) -> Manifest:
    rows = [row for splits in sets for row in splits.train]
    vectors = starting_vectors(space_for([], args.vectors or MODELS[0], args.language))
    counts = Counter(token for row in rows for token in lstm_tokens(row.text))
    seen = [token for token, count in counts.most_common() if count > 2 or token in vectors]
    vocabulary = list(dict.fromkeys(SPECIAL_TOKENS + seen + list(vectors)[:BORROWED_WORDS]))
    ids = {token: i for i, token in enumerate(vocabulary)}

    def encode(rows: list[Review]) -> list[Example]:
        return [
            Example(
                [ids.get(t, UNKNOWN) for t in lstm_tokens(r.text, ids)] or [UNKNOWN],
                labels.index(r.label),
            )
            for r in rows
        ]

    config = {
        "vocabulary_size": len(vocabulary),
        "embedding_size": EMBEDDING_SIZE,
        "hidden_size": HIDDEN_SIZE,
        "labels": labels,
    }
    network = BiLSTM(len(vocabulary), EMBEDDING_SIZE, HIDDEN_SIZE, len(labels))
    with torch.no_grad():
        network.embedding.weight *= 0.1
        for token in ids.keys() & vectors.keys():
            network.embedding.weight[ids[token]] = vectors[token]

    held_out = [row for splits in sets for row in splits.validation]
    examples = encode(rows)
    steps = len(training.batches(examples, BATCH_TOKENS, args.batch_rows))
    epochs = args.epochs or min(max(FEWEST_STEPS // steps, 3), MOST_EPOCHS)
    schedule = Schedule(epochs, 2e-3, BATCH_TOKENS, min(2 * epochs, 10), args.batch_rows)
    report = training.fit(WithLoss(network), examples, encode(held_out), schedule, args)

    if run.is_writer():
        save_file(network.half().cpu().state_dict(), args.draft / WEIGHTS)
        write_vocabulary(args.draft, vocabulary)
    return Manifest("sentiment", "lstm", args.language, config, run.provenance(args, **report))
