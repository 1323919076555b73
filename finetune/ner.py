"""Train a named-entity tagger on BERT."""

from collections import Counter
from collections.abc import Sequence

from transformers import set_seed

from finetune import data, encoder, flags, run, scoring, training
from finetune.defaults import ENTITIES
from finetune.formats import Sentence
from finetune.splits import sample
from finetune.training import IGNORED, Example, Schedule
from nlpdemo.tagging.bert import first_pieces
from nlpdemo.tagging.bio import chunks
from nlpdemo.tagging.units import tagging_units

VALIDATION_ROWS = 400


def encode(sentence: Sentence, base: encoder.Base, tags: list[str], language: str) -> Example:
    """Cut the sentence as the app would. Each word's first piece carries its tag."""
    text, _ = sentence.as_typed(language)
    encoding = base.encode(text)
    labels = [IGNORED] * len(encoding["input_ids"])
    words, pieces = first_pieces(tagging_units(text, language), encoding["offset_mapping"][1:-1])
    spans = sentence.spans(language)
    for word, piece in reversed(list(zip(words, pieces, strict=True))):
        inside = [
            (label, start) for label, start, end in spans if start < word.end and word.start < end
        ]
        tag = next((f"{'B' if word.start <= at else 'I'}-{label}" for label, at in inside), "O")
        labels[piece + 1] = tags.index(tag)  # after [CLS]
    return Example(encoding["input_ids"], labels)


def novelty(sentences: list[Sentence]) -> list[float]:
    """How much each sentence teaches for its length: a rare name counts most, 中国 least."""
    names = [[s.words[start:end] for _, start, end in chunks(s.tags)] for s in sentences]
    frequency = Counter(name for found in names for name in found)
    return [
        0.01 + sum(frequency[name] ** -0.5 for name in found) / len(sentence.words)
        for sentence, found in zip(sentences, names, strict=True)
    ]


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("ner", __doc__)
    flags.add_bert_flags(parser, max_tokens=600_000)
    args = run.start(parser, argv, ENTITIES)
    set_seed(args.seed)

    sets = data.sentences(args.data, args.selection)
    data.introduce(sets, args.language)
    kinds = {tag[2:] for s in sets for row in s.train + s.validation for tag in row.tags} - {""}
    tags = sorted({f"{place}-{kind}" for kind in kinds for place in "BI"} | {"O"})
    rows = sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    lengths = [len(row.words) + 2 for row in rows]
    rows = [rows[i] for i in training.choose(lengths, novelty(rows), args.max_tokens, args.seed)]
    held_out = [row for s in sets for row in s.validation]
    held_out = sample(held_out, min(args.max_samples or len(held_out), VALIDATION_ROWS), 0)

    base = encoder.Base(args.language, args.base_model)
    train, validation = (
        [encode(row, base, tags, args.language) for row in part] for part in (rows, held_out)
    )
    schedule = Schedule(epochs=1, learning_rate=1e-3, batch_tokens=448, checks=4)
    manifest = encoder.fine_tune(base, "ner", tags, (train, validation), schedule, args)
    if run.is_writer():
        run.finish(
            args, manifest, lambda at: scoring.ner(at, args.language, sets, args.max_samples)
        )


if __name__ == "__main__":
    run.as_script(main)
