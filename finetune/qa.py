"""Train a model that finds the answer to a question in a passage, or says that there is none."""

from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, flags, run
from finetune.common.defaults import QUESTIONS
from finetune.common.splits import sample
from finetune.methods import span_reader


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("qa", __doc__)
    flags.add_bert_flags(parser, max_tokens=1_000_000)
    parser.set_defaults(model="bert", rank=16)
    args = run.start(parser, argv, lambda args: QUESTIONS[args.language])
    set_seed(args.seed)

    sets = data.questions(args.data, args.selection)
    data.introduce(sets, args.language)
    rows = [row for splits in sets for row in sample(splits.train, args.max_samples, args.seed)]
    held_out = [row for splits in sets for row in sample(splits.validation, args.max_samples, 0)]
    manifest = span_reader.train(rows, held_out, args)
    run.write_manifest(args.draft, manifest)


if __name__ == "__main__":
    run.as_script(main)
