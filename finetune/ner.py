"""Train a named-entity tagger: a LoRA adapter on BERT."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from transformers import AutoModelForTokenClassification, set_seed

from finetune import data, lora, run, scoring, training
from finetune.formats import Sentence
from finetune.registry import ENTITIES
from finetune.training import IGNORED, Example, Schedule
from nlpdemo.models.catalog import BASE_MODELS
from nlpdemo.models.folder import Manifest
from nlpdemo.tagging.bio import chunks

VALIDATION_ROWS = 400


def encode(sentence: Sentence, tokenizer: Any, tags: list[str], language: str) -> Example:
    """Tokenize the sentence as a visitor would type it. A word's first piece carries its tag."""
    text, starts = sentence.as_typed(language)
    tag_at = dict(zip(starts, map(tags.index, sentence.tags), strict=True))
    encoding = tokenizer(text, return_offsets_mapping=True, truncation=True)
    offsets = encoding["offset_mapping"]
    labels = [tag_at.get(start, IGNORED) if end else IGNORED for start, end in offsets]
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
    flags = run.parser("ner", __doc__)
    flags.add_argument("--base-model", metavar="ID_OR_DIR", help="default: the language's BERT")
    flags.add_argument("--max-tokens", type=run.positive, default=600_000, metavar="N")
    args = run.start(flags, argv)
    args.data = args.data or ENTITIES[args.language]
    set_seed(args.seed)

    sets = data.sentences(args.data)
    tags = sorted({tag for s in sets for row in s.train + s.validation for tag in row.tags} | {"O"})
    rows = data.sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    lengths = [len(row.words) + 2 for row in rows]
    rows = [rows[i] for i in training.choose(lengths, novelty(rows), args.max_tokens, args.seed)]
    held_out = [row for s in sets for row in s.validation]
    held_out = data.sample(held_out, min(args.max_samples or len(held_out), VALIDATION_ROWS), 0)

    base = args.base_model or BASE_MODELS[args.language]
    tokenizer = lora.load_tokenizer(base, args.language)
    model = lora.adapt(AutoModelForTokenClassification, base, "TOKEN_CLS", tags)
    report = training.fit(
        model,
        [encode(row, tokenizer, tags, args.language) for row in rows],
        [encode(row, tokenizer, tags, args.language) for row in held_out],
        Schedule(args.epochs or 1, learning_rate=1e-3, batch_tokens=448, checks=4),
        args,
    )

    lora.save(model, tokenizer, args.output)
    config = {"base_model": base, "labels": tags}
    manifest = Manifest("ner", "lora", args.language, config, run.provenance(args, **report))
    run.finish(
        args, manifest, lambda: scoring.ner(args.output, args.language, sets, args.max_samples)
    )


if __name__ == "__main__":
    run.exit_on_error(main)
