"""Train word vectors, by skip-gram with negative sampling or by GloVe."""

import argparse
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from tqdm import tqdm

from finetune.common import data, flags, prose, run, scoring
from finetune.common.defaults import CORPORA
from finetune.common.encoder import Base
from finetune.common.splits import sample
from finetune.methods import (
    glove,
    phrases,
    skip_gram,
    subword_vectors,
    vector_blend,
    vector_validation,
)
from nlpdemo.data import classroom, sources
from nlpdemo.data.leakage import marks
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import EMBED
from nlpdemo.text.segmentation import jieba_dictionary, terms
from nlpdemo.topics.vectors.cooccurrence import write_counts
from nlpdemo.topics.vectors.storage import Matrix, centre, unit, write_vectors

TINY_CORPUS = 1_000_000  # words
COUNTED_WORDS = 8000  # whose co-occurrence counts are kept, for the page to show
LEAST_COUNT = 3  # that is kept. Most are smaller, and tell little
COMPOUND_WEIGHT = 0.15  # "world's" and "well-known" can be built from their pieces

Trained = tuple[list[str], Matrix, dict[str, Any], dict[str, Any]]  # and its config and its curves


def passages(args: argparse.Namespace) -> list[str]:
    """The Train tab starts from these vectors, and any row of its data sets may be a test row.

    So none of those rows is read, nor its copy in another of the published labelled sets.
    """
    texts, repeats = prose.passages(args.data, args.selection), CORPORA[args.language]
    lines = [line for name, own in texts.items() for line in own * repeats.get(name, 1)]
    named = [REGISTRY[name] for name in args.data if name in REGISTRY]
    if not any(source.kind == "labelled" and not source.sample for source in named):
        return lines
    offered = [name for name in classroom.offered() if name in classroom.PUBLISHED]
    tables = (table for name in offered for table in sources.tables(name, Selection()).values())
    tested = {mark for table in tables for x in table.texts for mark in marks(x)}
    return [line for line in lines if tested.isdisjoint(marks(line))]


def write_corpus(args: argparse.Namespace) -> Path:
    """Segment once into a file that is read at full speed, in a shuffled order."""
    path: Path = args.checkpoints / "corpus.txt"
    if not path.exists():
        lines = sample(passages(args), args.max_samples, args.seed)
        data.check_language(lines, args.language, " ".join(args.data))
        random.Random(args.seed).shuffle(lines)
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            for line in tqdm(lines, "Segmenting", mininterval=2):
                file.write(" ".join(terms(line)) + "\n")
        partial.replace(path)
    return path


def commonest(counts: Mapping[str, int], size: int, language: str) -> list[str]:
    """Chinese Wikipedia is thick with transliterated names and thin on everyday words.

    So there jieba's dictionary has a say in what counts as common.
    """
    known = jieba_dictionary().frequencies if language == "zh" else {}

    def weight(word: str) -> float:
        plain = 1 if word.isalpha() else 0 if word[0] in "@#" else COMPOUND_WEIGHT
        return float(counts[word] * (known.get(word, 0) + 20) ** 0.7 * plain)

    kept = set(sorted(counts, key=weight, reverse=True)[:size])
    return sorted(kept, key=lambda word: (-counts[word], word))


def by_skip_gram(corpus: Path, counts: Mapping[str, int], args: argparse.Namespace) -> Trained:
    model, vectors = skip_gram.train(corpus, args, tiny=sum(counts.values()) < TINY_CORPUS)
    words = commonest({x: counts[x] for x in model.wv.index_to_key}, args.vocabulary, args.language)
    vectors = centre(vectors[[model.wv.key_to_index[word] for word in words]])
    return words, vectors, {}, {"training_loss": model.losses, "validation_rho": model.agreements}


def by_glove(corpus: Path, counts: Mapping[str, int], args: argparse.Namespace) -> Trained:
    words = commonest(counts, args.vocabulary, args.language)
    table = glove.cooccurrences(glove.numbered(corpus, words), len(words))
    if not table.nnz:
        raise InputError("too_few_rows", name=" ".join(args.data))
    tiny = sum(counts.values()) < TINY_CORPUS
    write_counts(args.draft, table, COUNTED_WORDS, glove.WINDOW, 1 if tiny else LEAST_COUNT)
    vectors, losses = glove.fit(table, args)
    vectors = centre(vectors)
    if not tiny:  # the two strongest directions tell how common a word is, not what it means
        strongest = PCA(2, random_state=0).fit(vectors).components_
        vectors = unit(vectors - vectors @ strongest.T @ strongest)
    rho = vector_validation.agreement(words, vectors, vector_validation.pairs(args.language))
    print(f"Validation ρ {rho}")
    return words, vectors, {"window": glove.WINDOW}, {"training_loss": losses}


TRAINERS = {"skip-gram": by_skip_gram, "glove": by_glove}
DEFAULTS = {
    "skip-gram": {"dimensions": 192, "vocabulary": 64_000, "epochs": 5},
    "glove": {"dimensions": 128, "vocabulary": 32_000, "epochs": 12},
}


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("vectors", __doc__)
    add = parser.add_argument
    add("--model", choices=EMBED.models, default="skip-gram")
    add("--dimensions", type=flags.positive, help="default: 192, and 128 for GloVe")
    add("--vocabulary", type=flags.positive, help="words to keep: 64,000, and 32,000 for GloVe")
    add("--workers", type=flags.positive, default=1, help="more is faster, but not repeatable")
    add("--blend-bert", action="store_true", help="join with BERT's vectors")
    add("--blend-gpt2", action="store_true", help="in English, join with GPT-2's")
    add("--bf16", action="store_true", help="BERT is faster, on hardware that has bfloat16")
    parser.set_defaults(**DEFAULTS[parser.parse_args(argv).model])
    args = run.start(parser, argv, lambda args: CORPORA[args.language])
    if args.blend_gpt2 and args.language != "en":
        parser.error("--blend-gpt2 is for --language en")
    if not run.is_writer():
        return  # gensim has threads of its own, and no use for torchrun's processes
    base = Base(args.language) if args.blend_bert else None

    counts = glove.word_counts(corpus := write_corpus(args))
    if counts.total() < 2:
        raise InputError("too_few_rows", name=" ".join(args.data))
    if counts.total() < TINY_CORPUS:
        print(
            f"Warning: the corpus is tiny ({counts.total():,} words). Useful vectors take millions."
        )
    words, vectors, config, curves = TRAINERS[args.model](corpus, counts, args)
    others = {base.entry: vector_blend.from_bert(words, vectors, base, args)} if base else {}
    if args.blend_gpt2:
        gpt2 = store.configured("lm-gpt2-en")
        others[gpt2] = vector_blend.from_gpt2(words, vectors, store.locate(gpt2))
    if others:
        uses = [counts[word] for word in words]
        weight, vectors = vector_blend.best_blend(
            words, vectors, [*others.values()], uses, args.language
        )
        names = (entry.hub_id or entry.name for entry in others)
        config |= dict(zip(("blend", "second_blend"), names, strict=False), blend_weight=weight)
    ngrams, ngram_vectors = subword_vectors.fit(words, vectors)
    example = next((word for word in words[len(words) // 50 :] if word.isalpha()), words[0])
    if args.model == "skip-gram" and counts.total() >= TINY_CORPUS:
        joint = "" if args.language == "zh" else " "
        pairs, estimated = phrases.fit(glove.numbered(corpus, words), words, vectors, joint)
        words, vectors = words + pairs, np.vstack([vectors, estimated])
        config["phrases"] = len(pairs)
    write_vectors(args.draft, words, vectors, (ngrams, ngram_vectors))
    config |= {
        "words": len(words) - config.get("phrases", 0),
        "dimensions": vectors.shape[1],
        "example": example,
    }
    training = run.provenance(args, tokens=counts.total(), **curves)
    manifest = Manifest(
        EMBED.name, args.model, args.language, config | {"ngrams": len(ngrams)}, training
    )
    run.finish(args, manifest, lambda folder: scoring.vectors(folder, args.language))


if __name__ == "__main__":
    run.as_script(main)
