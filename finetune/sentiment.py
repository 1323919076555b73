"""Train a sentiment classifier: a BiLSTM, or a LoRA adapter on BERT."""

from collections.abc import Sequence
from dataclasses import replace

from transformers import set_seed

from finetune import data, run, scoring, sentiment_bert, sentiment_lstm
from finetune.registry import EVERYDAY, REVIEWS
from nlpdemo.errors import InputError

TRAINERS = {"lstm": sentiment_lstm.train, "bert": sentiment_bert.train}


def main(argv: Sequence[str] | None = None) -> None:
    flags = run.parser("sentiment", __doc__)
    add = flags.add_argument
    add("--model", choices=list(TRAINERS), required=True)
    add("--vectors", metavar="DIR", help="lstm: start from these word vectors, not the shipped")
    add("--batch-rows", type=run.positive, metavar="N", help="lstm: at most N rows in a batch")
    add("--base-model", metavar="ID_OR_DIR", help="bert: default, the language's BERT")
    add("--max-tokens", type=run.positive, default=800_000, metavar="N", help="bert: the budget")
    args = run.start(flags, argv)
    args.data = args.data or [*REVIEWS[args.language], EVERYDAY[args.language]]
    set_seed(args.seed)

    sets = [
        replace(
            splits,
            train=data.sample(splits.train, args.max_samples, args.seed),
            validation=data.sample(splits.validation, args.max_samples, args.seed),
        )
        for splits in data.reviews(args.data)
    ]
    if len({row.label for splits in sets for row in splits.train}) < 2:
        raise InputError("one_class", name=" ".join(args.data))
    manifest = TRAINERS[args.model](sets, args)
    run.finish(
        args,
        manifest,
        lambda: scoring.sentiment(args.output, args.language, sets, args.max_samples),
    )


if __name__ == "__main__":
    run.exit_on_error(main)
