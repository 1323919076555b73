"""Train a Chinese word segmenter, on text with spaces between its words."""

from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, flags, run, syntax_scores
from finetune.common.defaults import SEGMENTED
from finetune.common.splits import sample
from finetune.methods import syntax_networks
from finetune.methods.syntax_rows import most_novel
from nlpdemo.models.tasks import SEGMENT
from nlpdemo.sequence.networks import Segmenter

EPOCHS = 4


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("segmenter", __doc__)
    syntax_networks.add_flags(parser, parses=False)
    parser.add_argument(
        "--max-tokens", type=flags.positive, default=600_000, metavar="N", help="characters to read"
    )
    args = run.start(parser, argv, lambda _: SEGMENTED)
    if args.language != "zh":
        parser.error("English has spaces between its words, so this is for --language zh")
    set_seed(args.seed)

    sets = data.segmented(args.data)
    data.introduce([splits for splits in sets if splits.train], args.language)
    train = sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    held_out = [row for s in sets for row in s.validation][: args.max_samples]
    parts = (
        most_novel(train, args.max_tokens, args.seed),
        held_out[: syntax_networks.VALIDATION_ROWS],
    )
    rows = [[(row, list[syntax_networks.Pair]()) for row in part] for part in parts]
    manifest = syntax_networks.train(SEGMENT, Segmenter, rows, {}, EPOCHS, args, train)
    manifest.training["data"] = [splits.name for splits in sets if splits.train]
    if run.is_writer():
        run.finish(args, manifest, lambda at: syntax_scores.words(at, sets, args.max_samples))


if __name__ == "__main__":
    run.as_script(main)
