"""Train a model that chooses an English word's WordNet sense, on sentences tagged with senses."""

from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import SENSES
from finetune.common.splits import HELD_OUT_SHARE
from finetune.methods import sense_vectors
from nlpdemo.errors import InputError


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("senses", __doc__)
    parser.add_argument("--base-model", metavar="ID_OR_DIR", help="default: the English BERT")
    args = run.start(parser, argv, lambda _: SENSES)
    if args.language != "en":
        parser.error("WordNet's sense keys are English, so this is for --language en")
    set_seed(args.seed)

    sets = data.sense_tagged(args.data)
    train = [row for splits in sets for row in splits.train][: args.max_samples]
    held_out = [row for splits in sets for row in splits.validation][: args.max_samples]
    if len(train) < 3:
        raise InputError("too_few_rows", name=sets[0].name)
    if not held_out:  # from the end, so that no more than one document is in both
        cut = min(round(len(train) * (1 - HELD_OUT_SHARE)), len(train) - 1)
        train, held_out = train[:cut], train[cut:]
    print(f"{len(train):,} sentences to train on, and {len(held_out):,} to validate.")
    if run.is_writer():
        manifest = sense_vectors.train(train, held_out, args)
        run.finish(args, manifest, lambda at: scoring.senses(at, sets, args.max_samples))


if __name__ == "__main__":
    run.as_script(main)
