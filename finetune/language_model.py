"""Train an n-gram, an LSTM or a small GPT-2; fine-tune a GPT-2; or teach BERT to write."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from transformers import set_seed

from finetune.common import data, flags, prose, run, scoring
from finetune.common.defaults import BERT_PROSE, PROSE, PROSE_CHARACTERS
from finetune.common.splits import sample
from finetune.methods import causal_bert, neural_language_models
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import GENERATE
from nlpdemo.topics.generation.ngram import LONGEST, MOST_TOKENS, Ngram
from nlpdemo.topics.generation.vocabulary import Vocabulary


def usual_data(args: argparse.Namespace) -> list[str]:
    return list(BERT_PROSE) if args.model == "bert" else PROSE[args.language]


def count_ngrams(texts: list[str], vocabulary: Vocabulary, args: argparse.Namespace) -> Manifest:
    model = Ngram.train(texts, vocabulary, args.n, "kneser_ney")
    if run.is_writer():
        model.save(args.draft)
    config = {"n": args.n, "smoothing": model.smoothing, "ngrams": model.parameters}
    config |= {"unit": vocabulary.unit, "vocabulary_size": len(vocabulary.tokens)}
    training = run.provenance(args, tokens=int(model.tables[0].counts.sum()), rows=len(texts))
    return Manifest("generation", "ngram", args.language, config, training)


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("language_model", __doc__)
    add = parser.add_argument
    add("--model", choices=GENERATE.models, required=True)
    add("--base-model", metavar="ID_OR_DIR", help="gpt2: fine-tune this; bert: adapt this")
    add("--vocabulary", type=flags.positive, default=3000, metavar="N", help="tokens to keep")
    add("--n", type=int, choices=range(1, LONGEST + 1), default=3, help="ngram: its length")
    add(
        "--max-characters",
        type=flags.positive,
        default=PROSE_CHARACTERS,
        metavar="N",
        help="of each source of prose",
    )
    flags.add_trainer_flags(parser)
    flags.add_lora_flags(parser.add_argument_group("BERT").add_argument, 800_000, 16, layers=12)
    parser.set_defaults(method="lora", merge=False)
    args = run.start(parser, argv, usual_data)
    if args.base_model and args.model not in ("gpt2", "bert"):
        parser.error("--base-model is for --model gpt2 or bert")
    if args.model == "bert" and args.language != "zh":
        parser.error("--model bert writes character by character, so it is for --language zh")
    set_seed(args.seed)

    sets = prose.split(args.data, args.selection, args.max_characters)
    data.introduce(sets, args.language)
    sets = [replace(s, train=sample(s.train, args.max_samples, args.seed)) for s in sets]
    train = [row.text for splits in sets for row in splits.train]
    held_out = [row.text for splits in sets for row in splits.validation]
    unit = "char" if args.language == "zh" else "word"
    vocabulary = Vocabulary.of(train, unit, min(max(args.vocabulary, 3), MOST_TOKENS))
    if args.model == "ngram":
        manifest = count_ngrams(train, vocabulary, args)
    elif args.model == "bert":
        manifest = causal_bert.train(sets, vocabulary, args)
    else:
        manifest = neural_language_models.train(train, held_out, vocabulary, args)
    if run.is_writer():
        run.finish(
            args, manifest, lambda at: scoring.generation(at, args.language, sets, args.max_samples)
        )


if __name__ == "__main__":
    run.as_script(main)
