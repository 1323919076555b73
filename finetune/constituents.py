"""Train a phrase-structure parser on bracketed trees. It also finds words and their tags."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, flags, run, syntax_scores
from finetune.common.defaults import TREES
from finetune.common.splits import sample
from finetune.methods import syntax_networks
from finetune.methods.syntax_networks import Pair
from finetune.methods.syntax_rows import clauses_joined, some_with_spaces
from nlpdemo.data.examples import Sentence
from nlpdemo.errors import InputError
from nlpdemo.models.tasks import CONSTITUENTS
from nlpdemo.topics.parsing.constituents import CHAIN
from nlpdemo.topics.parsing.networks import SpanNetwork

EPOCHS = 12
RAREST_LABEL = 1e-4  # of all the phrases. A rarer one is likely a slip of an annotator's.


def spans(row: Sentence) -> list[Pair]:
    """Phrases that cover the same words have one label between them, such as S+VP."""
    chains = defaultdict(list)
    for label, start, end in row.phrases:
        chains[start, end].append(label)
    return [(*span, CHAIN.join(labels)) for span, labels in chains.items()]


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("constituents", __doc__)
    syntax_networks.add_flags(parser)
    args = run.start(parser, argv, lambda args: TREES[args.language])
    set_seed(args.seed)

    sets = data.trees(args.data)
    data.introduce(sets, args.language)
    train = sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    train = some_with_spaces(clauses_joined(train), args.seed)
    held_out = syntax_networks.validation_rows(sets, args)
    labels = Counter(label for row in train for *_, label in spans(row))
    if not labels:
        raise InputError("no_phrases", name=sets[0].name)
    config = {
        "tags": sorted({tag for row in train for tag in row.tags}),
        "pair_labels": sorted(x for x, n in labels.items() if n >= RAREST_LABEL * labels.total()),
    }
    rows = [[(row, spans(row)) for row in part] for part in (train, held_out)]
    manifest = syntax_networks.train(CONSTITUENTS, SpanNetwork, rows, config, EPOCHS, args)
    if run.is_writer():
        run.finish(
            args,
            manifest,
            lambda at: syntax_scores.constituents(at, args.language, sets, args.max_samples),
        )


if __name__ == "__main__":
    run.as_script(main)
