"""Train a named-entity tagger: a lookup table, an HMM, a CRF, or BERT."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from transformers import set_seed

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import ENTITIES, NEWS_ENTITIES
from finetune.common.splits import sample
from finetune.methods import bert_tagger, classic_taggers
from nlpdemo.data.examples import Sentence
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.sequence.protocol import Tagged, spellings
from nlpdemo.sequence.units import tagging_sentences
from nlpdemo.text.normalisation import normalise


def usual_data(args: argparse.Namespace) -> list[str]:
    return (ENTITIES if args.model == "bert" else NEWS_ENTITIES)[args.language]


def as_the_app_cuts(rows: list[Sentence], language: str) -> list[Tagged]:
    cut: list[Tagged] = []
    for row in rows:
        clean = normalise(row.as_typed(language)[0])
        for words in tagging_sentences(clean.text, language):
            cut.append((spellings(words), row.tags_of([*map(clean.restore, words)], language)))
    return cut


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("ner", __doc__)
    parser.add_argument("--model", choices=TAG_ENTITIES.models, default="bert")
    flags.add_crf_flags(parser)
    flags.add_bert_flags(parser, max_tokens=600_000)
    args = run.start(parser, argv, usual_data)
    if args.base_model and args.model != "bert":
        parser.error("--base-model is for --model bert")
    set_seed(args.seed)

    sets = data.sentences(args.data, args.selection)
    data.introduce(sets, args.language)
    kinds = {tag[2:] for s in sets for row in s.train + s.validation for tag in row.tags} - {""}
    tags = sorted({f"{place}-{kind}" for kind in kinds for place in "BI"} | {"O"})
    sets = [replace(s, train=sample(s.train, args.max_samples, args.seed)) for s in sets]
    if args.model == "bert":
        manifest = bert_tagger.train(sets, tags, args)
    elif run.is_writer():
        rows = [row for splits in sets for row in splits.train]
        manifest = classic_taggers.train("ner", as_the_app_cuts(rows, args.language), tags, args)
    if run.is_writer():
        run.finish(
            args, manifest, lambda at: scoring.ner(at, args.language, sets, args.max_samples)
        )


if __name__ == "__main__":
    run.as_script(main)
