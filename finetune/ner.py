"""Train a named-entity tagger: a lookup table, an HMM, a CRF, or BERT."""

import argparse
from collections import Counter
from collections.abc import Sequence

from transformers import set_seed

from finetune.common import data, encoder, flags, run, scoring, training
from finetune.common.defaults import ENTITIES
from finetune.common.splits import sample
from finetune.common.training import IGNORED, Example, Schedule
from finetune.methods import classic_taggers
from nlpdemo.data.examples import Sentence
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.sequence.bio import chunks
from nlpdemo.sequence.protocol import Tagged, spellings
from nlpdemo.sequence.units import tagging_sentences, tagging_units
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span
from nlpdemo.topics.tagging.bert import first_pieces

VALIDATION_ROWS = 400


def tags_of(words: Sequence[Span], sentence: Sentence, language: str) -> list[str]:
    """The sentence's entities as a tag for each of `words`, which may be cut another way."""
    spans, tags, last = sentence.spans(language), [], None
    for word in words:
        span = next((x for x in spans if x[1] < word.end and word.start < x[2]), None)
        tags.append(f"{'I' if span == last else 'B'}-{span[0]}" if span else "O")
        last = span
    return tags


def encode(sentence: Sentence, base: encoder.Base, tags: list[str], language: str) -> Example:
    """Cut the sentence as the app would. Each word's first piece carries its tag."""
    clean = normalise(sentence.as_typed(language)[0])
    text, encoding = clean.text, base.encode(clean.text)
    labels = [IGNORED] * len(encoding["input_ids"])
    words, pieces = first_pieces(tagging_units(text, language), encoding["offset_mapping"][1:-1])
    own_tags = tags_of([clean.restore(word) for word in words], sentence, language)
    for piece, tag in reversed(list(zip(pieces, own_tags, strict=True))):
        labels[piece + 1] = tags.index(tag)  # after [CLS]
    return Example(encoding["input_ids"], labels)


def as_the_app_cuts(rows: list[Sentence], language: str) -> list[Tagged]:
    cut: list[Tagged] = []
    for row in rows:
        clean = normalise(row.as_typed(language)[0])
        for words in tagging_sentences(clean.text, language):
            cut.append((spellings(words), tags_of([*map(clean.restore, words)], row, language)))
    return cut


def novelty(rows: list[Sentence]) -> list[float]:
    """How much each sentence teaches for its length: a rare name counts most, 中国 least."""
    names = [[s.words[start:end] for _, start, end in chunks(s.tags)] for s in rows]
    frequency = Counter(name for found in names for name in found)
    return [
        0.01 + sum(frequency[name] ** -0.5 for name in found) / len(sentence.words)
        for sentence, found in zip(rows, names, strict=True)
    ]


def fine_tune(
    rows: list[Sentence], held_out: list[Sentence], tags: list[str], args: argparse.Namespace
) -> Manifest:
    lengths = [len(row.words) + 2 for row in rows]
    rows = [rows[i] for i in training.choose(lengths, novelty(rows), args.max_tokens, args.seed)]
    held_out = sample(held_out, min(args.max_samples or len(held_out), VALIDATION_ROWS), 0)
    base = encoder.Base(args.language, args.base_model)
    train, validation = (
        [encode(row, base, tags, args.language) for row in part] for part in (rows, held_out)
    )
    schedule = Schedule(epochs=1, learning_rate=1e-3, batch_tokens=448, checks=4)
    return encoder.fine_tune(base, TAG_ENTITIES, tags, (train, validation), schedule, args)


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("ner", __doc__)
    parser.add_argument("--model", choices=TAG_ENTITIES.models, default="bert")
    flags.add_crf_flags(parser)
    flags.add_bert_flags(parser, max_tokens=600_000)
    args = run.start(parser, argv, ENTITIES)
    if args.base_model and args.model != "bert":
        parser.error("--base-model is for --model bert")
    set_seed(args.seed)

    sets = data.sentences(args.data, args.selection)
    data.introduce(sets, args.language)
    kinds = {tag[2:] for s in sets for row in s.train + s.validation for tag in row.tags} - {""}
    tags = sorted({f"{place}-{kind}" for kind in kinds for place in "BI"} | {"O"})
    rows = sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    if args.model == "bert":
        manifest = fine_tune(rows, [row for s in sets for row in s.validation], tags, args)
    elif run.is_writer():
        manifest = classic_taggers.train("ner", as_the_app_cuts(rows, args.language), tags, args)
    if run.is_writer():
        run.finish(
            args, manifest, lambda at: scoring.ner(at, args.language, sets, args.max_samples)
        )


if __name__ == "__main__":
    run.as_script(main)
