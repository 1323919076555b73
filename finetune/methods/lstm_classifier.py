"""The LSTM half of `finetune.sentiment`: a BiLSTM whose embeddings start from word vectors."""

import argparse

from torch import Tensor, nn

from finetune.common import run, training
from finetune.common.splits import Splits
from finetune.common.training import Example, Schedule
from nlpdemo.data.examples import Review
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import EMBED
from nlpdemo.text.segmentation import quick_words
from nlpdemo.topics.classification.networks import Network
from nlpdemo.topics.classification.sequence import SequenceClassifier
from nlpdemo.topics.classification.tokens import token_ids
from nlpdemo.topics.experiments import embeddings
from nlpdemo.topics.experiments.learner import default_epochs
from nlpdemo.topics.vectors.space import space_for

HIDDEN_SIZE = 128
BORROWED_WORDS = 12_000  # common words that the reviews lack are still known by their vectors
BATCH_TOKENS = 1024
LABEL_SMOOTHING = 0.1  # some labels are wrong, so the network should never be quite sure


class WithLoss(nn.Module):
    """What Trainer needs."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> tuple[Tensor]:
        logits = self.network(input_ids, attention_mask)
        return (nn.functional.cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING),)


def train(sets: list[Splits[Review]], labels: list[str], args: argparse.Namespace) -> Manifest:
    rows = [row for splits in sets for row in splits.train]
    held_out = [row for splits in sets for row in splits.validation]
    words = {row.text: quick_words(row.text) for row in rows + held_out}
    vectors = embeddings.starting_vectors(
        space_for([], args.vectors or EMBED.models[0], args.language)
    )
    seen = embeddings.vocabulary((words[row.text] for row in rows), vectors, least=3)
    vocabulary = list(dict.fromkeys(seen + list(vectors)[:BORROWED_WORDS]))
    model = SequenceClassifier("lstm", vocabulary, labels, HIDDEN_SIZE, both=True)
    embeddings.initialise(model, vectors, args.seed)

    def encode(rows: list[Review]) -> list[Example]:
        return [Example(token_ids(words[r.text], model.ids), labels.index(r.label)) for r in rows]

    examples = encode(rows)
    steps = len(training.batches(examples, BATCH_TOKENS, args.batch_rows))
    epochs = args.epochs or default_epochs(steps, 200, least=3)
    schedule = Schedule(epochs, 2e-3, BATCH_TOKENS, min(2 * epochs, 10), args.batch_rows)
    report = training.fit(WithLoss(model.network), examples, encode(held_out), schedule, args)

    if run.is_writer():
        model.network.half().cpu()
        model.save(args.draft)
    return Manifest(
        "sentiment", "lstm", args.language, model.config, run.provenance(args, **report)
    )
