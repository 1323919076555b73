"""The LSTM half of `finetune.sentiment`: a BiLSTM whose embeddings start from word vectors."""

import argparse

from torch import Tensor, nn

from finetune.common import data, run, training
from finetune.common.defaults import EVERYDAY
from finetune.common.splits import Splits, sample
from finetune.common.training import Example, Schedule
from finetune.methods.calibration import calibrate
from nlpdemo.data.examples import Review
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import EMBED
from nlpdemo.text.segmentation import quick_words
from nlpdemo.topics.classification.networks import Network
from nlpdemo.topics.classification.sequence import SequenceClassifier, with_emoji_named
from nlpdemo.topics.classification.tokens import token_ids
from nlpdemo.topics.experiments import embeddings
from nlpdemo.topics.experiments.learner import default_epochs
from nlpdemo.topics.vectors.space import space_for

HIDDEN_SIZE = 128
BORROWED_WORDS = 12_000  # common words that the reviews lack are still known by their vectors
BATCH_TOKENS = 1024
EVERYDAY_READINGS = 3  # in an epoch. These rows are few, and most like what visitors type
VALIDATION_ROWS = 700  # from each data set
LABEL_SMOOTHING = 0.1  # some labels are wrong, so the network should never be quite sure


class WithLoss(nn.Module):
    """What Trainer needs."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor
    ) -> dict[str, Tensor]:
        logits = self.network(input_ids, attention_mask)
        loss = nn.functional.cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING)
        return {"loss": loss, "logits": logits}


def train(sets: list[Splits[Review]], labels: list[str], args: argparse.Namespace) -> Manifest:
    rows = [row for splits in sets for row in splits.train]
    held_out = [
        row for s in data.scorable(sets) for row in sample(s.validation, VALIDATION_ROWS, 0)
    ]
    words = {
        row.text: quick_words(with_emoji_named(row.text, args.language)) for row in rows + held_out
    }
    vectors = embeddings.starting_vectors(
        space_for([], args.vectors or EMBED.models[0], args.language)
    )
    seen = embeddings.vocabulary((words[row.text] for row in rows), vectors, least=3)
    vocabulary = list(dict.fromkeys(seen + list(vectors)[:BORROWED_WORDS]))
    model = SequenceClassifier("lstm", vocabulary, labels, HIDDEN_SIZE, both=True)
    embeddings.initialise(model, vectors, args.seed)

    def encode(rows: list[Review]) -> list[Example]:
        return [Example(token_ids(words[r.text], model.ids), labels.index(r.label)) for r in rows]

    everyday = [row for s in sets if s.name in EVERYDAY.values() for row in s.train]
    examples = encode(rows + everyday * (EVERYDAY_READINGS - 1))
    steps = len(training.batches(examples, BATCH_TOKENS, args.batch_rows))
    epochs = args.epochs or default_epochs(steps, 200, least=3)
    schedule = Schedule(epochs, 2e-3, BATCH_TOKENS, min(2 * epochs, 10), args.batch_rows)
    trained, validation = WithLoss(model.network), encode(held_out)
    report = training.fit(trained, examples, validation, schedule, args)
    report |= calibrate(trained, validation, args.bf16) | {"rows": len(rows)}

    if run.is_writer():
        model.save(args.draft, rounded=True)
    config = model.config | {"names_emoji": True}
    return Manifest("sentiment", "lstm", args.language, config, run.provenance(args, **report))
