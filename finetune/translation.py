"""Train a translator between English and Chinese, in both directions, on pairs of sentences."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import set_seed

from finetune.common import flags, pairs, prose, run, translation_scores
from finetune.common.defaults import PARALLEL
from finetune.common.splits import sample, short_name
from finetune.methods import back_translation, bilingual_bpe, encoder_decoders
from finetune.methods.bilingual_bpe import UNKNOWN
from nlpdemo.data.parallel import Pair
from nlpdemo.errors import InputError
from nlpdemo.models.folder import (
    BILINGUAL,
    Manifest,
    read_manifest,
    read_vocabulary,
    write_vocabulary,
)
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.topics.translation.known_words import count_words, learnt_words

LONGEST = encoder_decoders.POSITIONS - 2  # characters, so that no sentence has too many tokens


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", choices=TRANSLATE.models[:3], default="transformer")
    flags.add_trainer_flags(parser)
    add = parser.add_argument_group("network").add_argument
    add("--width", type=flags.positive, default=256, metavar="N", help="of an embedding")
    add("--layers", type=flags.positive, default=3, metavar="N", help="a side, in a Transformer")
    add("--dropout", type=flags.positive_rate, default=0.15, metavar="SHARE")
    add("--start-from", type=Path, metavar="DIR", help="go on training this one, at its own size")
    add = parser.add_argument_group("back-translation").add_argument
    add("--back-translate", metavar="SOURCE", help="English sentences with no translation")
    add("--teacher", type=Path, metavar="DIR", help="the Transformer that translates them")


def short_enough(rows: Sequence[Pair]) -> list[Pair]:
    kept = [pair for pair in rows if max(len(pair.en), len(pair.zh)) <= LONGEST]
    if len(kept) < len(rows):
        print(f"Left out {len(rows) - len(kept):,} pairs with a side of over {LONGEST} characters.")
    return kept


def made_by_us(folder: Path, architecture: str) -> Manifest:
    made = read_manifest(folder)
    if not made or (made.task, made.architecture) != (TRANSLATE.name, architecture):
        raise InputError("not_our_translator", name=folder, model=architecture)
    return made


def without_curves(earlier: Manifest) -> dict[str, Any]:
    return {name: value for name, value in earlier.training.items() if not name.endswith("_loss")}


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("translation", __doc__, pairs=True)
    add_flags(parser)
    args = run.start(parser, argv, lambda _: PARALLEL[:1])
    if bool(args.back_translate) != bool(args.teacher):
        parser.error("--back-translate and --teacher need each other")
    if args.width % 8:
        parser.error("--width must be a multiple of 8")
    teacher = args.teacher and made_by_us(args.teacher, "transformer")
    earlier = args.start_from and made_by_us(args.start_from, args.model)
    set_seed(args.seed)

    sets = pairs.read(args.data, args.selection)
    for splits in sets:
        splits.introduce()
    real, validation = (
        short_enough([x for s in sets for x in sample(getattr(s, part), args.max_samples, 0)])
        for part in ("train", "validation")
    )
    if not (real and validation):
        raise InputError("too_few_rows", name=sets[0].name)
    sentences = [sentence for pair in real for sentence in (pair.en, pair.zh)]
    words = count_words(sentences)
    synthetic: list[Pair] = []
    record: dict[str, Any] = {}
    if teacher:
        lines = sample(prose.lines(args.back_translate)["train"], args.max_samples, 0)
        synthetic = short_enough(back_translation.pairs(lines, args.teacher, sets, words))
        source = {"data": short_name(args.back_translate), "rows": len(synthetic)}
        record["back_translated"] = source | {"teacher": without_curves(teacher)}

    known = learnt_words(words)
    if earlier:
        config, record["continues"] = earlier.config, without_curves(earlier)
        known = sorted({*known, *read_vocabulary(args.start_from)})
        network, tokenizer = encoder_decoders.load(args.start_from, earlier, args.dropout)
        if strange := {x for x in set("".join(sentences)) if UNKNOWN in tokenizer.tokenize(x)}:
            print(f"That model can neither read nor write: {''.join(sorted(strange))}")
    else:
        tokenizer = bilingual_bpe.train(sentences)
        network = encoder_decoders.build(tokenizer, args)
        config = {"vocabulary_size": len(tokenizer), "width": args.width}
        config |= {"layers": args.layers} if args.model == "transformer" else {}
    report = encoder_decoders.fit(network, tokenizer, real, synthetic, validation, args)
    if run.is_writer():
        encoder_decoders.save(network, args.draft)
        tokenizer.save_pretrained(args.draft)
        write_vocabulary(args.draft, known)
        training = run.provenance(args, **report | record)
        manifest = Manifest(TRANSLATE.name, args.model, BILINGUAL, config, training)
        tests = {s.name: sample(s.test, args.max_samples, 0) for s in sets}
        run.finish(args, manifest, lambda at: translation_scores.scores(at, tests))


if __name__ == "__main__":
    run.as_script(main)
