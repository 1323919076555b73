"""Train a model that finds the answer to a question in a passage, or says that there is none."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace

from transformers import set_seed

from finetune.common import answer_scores, data, flags, run
from finetune.common.defaults import QUESTIONS
from finetune.common.splits import sample
from finetune.methods import abstention, span_reader
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import Manifest, write_manifest
from nlpdemo.models.tasks import ANSWER


def on_finished_reader(args: argparse.Namespace, rows: int) -> Manifest:
    if (entry := store.entry_for(args.base_model)) is None:
        raise InputError("unknown_base_model", name=args.base_model)
    config = {"base_model": entry.hub_id or str(entry.folder)}
    config |= {"revision": store.locate(entry).name} if entry.hub_id else {}
    made = run.provenance(args, rows=rows)
    return Manifest(ANSWER.name, store.ON_FINISHED_READER, args.language, config, made)


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("qa", __doc__)
    parser.add_argument(
        "--model",
        choices=["bert", "finished"],
        default="bert",
        help="finished: --base-model answers questions already, and learns only when not to",
    )
    flags.add_bert_flags(parser, max_tokens=1_000_000)
    parser.set_defaults(rank=16)
    args = run.start(parser, argv, lambda args: QUESTIONS[args.language])
    if args.model == "finished" and not args.base_model:
        parser.error("--model finished needs --base-model")
    set_seed(args.seed)

    sets = data.questions(args.data, args.selection)
    for splits in sets:
        data.check_language([row.text for row in splits.validation], args.language, splits.name)
        splits.introduce()
    rows = [row for splits in sets for row in sample(splits.train, args.max_samples, args.seed)]
    held_out = [row for splits in sets for row in sample(splits.validation, args.max_samples, 0)]
    if args.model == "finished":
        manifest = on_finished_reader(args, min(len(held_out), abstention.MOST_ROWS[args.language]))
    elif rows:
        manifest = span_reader.train(rows, held_out, args)
    else:
        raise InputError("no_training_questions", names=[splits.name for splits in sets])
    if run.is_writer():
        write_manifest(args.draft, manifest)
        fitted = asdict(abstention.fit(args.draft, held_out, args.language))
        run.finish(
            args,
            replace(manifest, config=manifest.config | {"abstention": fitted}),
            lambda at: answer_scores.scores(at, args.language, sets, args.max_samples),
        )


if __name__ == "__main__":
    run.as_script(main)
