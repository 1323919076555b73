"""Train a dependency parser on CoNLL-U files. The one on BERT also finds words and their tags."""

from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, flags, run, syntax_scores
from finetune.common.defaults import TREEBANKS
from finetune.common.treebanks import training_rows
from finetune.methods import shift_reduce, syntax_networks
from finetune.methods.syntax_networks import Pair
from nlpdemo.data.examples import Sentence
from nlpdemo.errors import InputError
from nlpdemo.models.tasks import PARSE
from nlpdemo.topics.parsing.networks import PairNetwork

EPOCHS = 14


def arcs(row: Sentence) -> list[Pair]:
    numbered = enumerate(zip(row.heads, row.relations, strict=True), 1)
    return [(word, head or 0, relation) for word, (head, relation) in numbered]


def check_tree(row: Sentence, name: str) -> None:
    """One word is the root, and the heads lead to it from every other."""
    reached = {0}
    while below := {i for i, head in enumerate(row.heads, 1) if head in reached} - reached:
        reached |= below
    if row.heads.count(0) != 1 or len(reached) <= len(row.words) or "_" in row.relations:
        raise InputError("not_a_dependency_tree", name=name, content=row.text[:60])


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("dependencies", __doc__)
    parser.add_argument("--model", choices=PARSE.models, default="bert")
    syntax_networks.add_flags(parser)
    args = run.start(parser, argv, lambda args: TREEBANKS[args.language])
    if args.model != "bert" and (args.base_model or args.segmenter):
        parser.error("--base-model and --segmenter are for --model bert")
    set_seed(args.seed)

    sets = data.treebanks(args.data)
    data.introduce(sets, args.language)
    for splits in sets:
        for row in splits.train + splits.validation + splits.test:
            check_tree(row, splits.name)
    train = training_rows(sets, args)
    held_out = syntax_networks.validation_rows(sets, args)
    if args.model == "bert":
        config = {
            "tags": sorted({tag for row in train for tag in row.tags}),
            "pair_labels": sorted({relation for row in train for relation in row.relations}),
        }
        rows = [[(row, arcs(row)) for row in part] for part in (train, held_out)]
        manifest = syntax_networks.train(PARSE, PairNetwork, rows, config, EPOCHS, args)
    elif run.is_writer():
        manifest = shift_reduce.train(train, args)
    if run.is_writer():
        run.finish(
            args,
            manifest,
            lambda at: syntax_scores.dependencies(at, args.language, sets, args.max_samples),
        )


if __name__ == "__main__":
    run.as_script(main)
