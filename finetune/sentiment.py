"""Train a BiLSTM or a BERT to tell positive, neutral and negative apart, or any other classes."""

from collections.abc import Sequence
from dataclasses import replace

from transformers import set_seed

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import SENTIMENT
from finetune.common.splits import sample
from finetune.methods import bert_classifier, lstm_classifier

TRAINERS = {"lstm": lstm_classifier.train, "bert": bert_classifier.train}


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("sentiment", __doc__)
    parser.add_argument("--model", choices=list(TRAINERS), required=True)
    flags.add_bert_flags(parser, max_tokens=800_000)
    add = parser.add_argument_group("LSTM").add_argument
    add("--vectors", metavar="ID_OR_DIR", help="start from these word vectors, not the app's")
    parser.add_argument(
        "--batch-rows", type=flags.positive, metavar="N", help="at most N rows in a batch"
    )
    args = run.start(parser, argv, lambda args: SENTIMENT[args.language])
    set_seed(args.seed)

    sets = data.reviews(args.data, args.selection)
    labels = data.labels(sets)
    data.introduce(sets, args.language)
    sets = [
        replace(
            splits,
            train=sample(splits.train, args.max_samples, args.seed),
            validation=sample(splits.validation, args.max_samples, args.seed),
        )
        for splits in sets
    ]
    # This raises unless the training rows still have two labels.
    data.labels([replace(splits, validation=[], test=[]) for splits in sets])
    manifest = TRAINERS[args.model](sets, labels, args)
    if run.is_writer():
        run.finish(
            args, manifest, lambda at: scoring.sentiment(at, args.language, sets, args.max_samples)
        )


if __name__ == "__main__":
    run.as_script(main)
