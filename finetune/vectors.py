"""Train word vectors by skip-gram with negative sampling."""

import argparse
import random
from collections.abc import Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from tqdm import tqdm

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import CORPORA
from finetune.common.encoder import Base
from finetune.common.splits import sample
from finetune.methods import vector_blend, vector_validation
from nlpdemo.data import classroom, sources
from nlpdemo.data.leakage import marks
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from nlpdemo.models.folder import Manifest
from nlpdemo.text.segmentation import jieba_dictionary, terms
from nlpdemo.topics.vectors.storage import Matrix, unit, write_vectors

TINY_CORPUS = 1_000_000  # words
LEARNING_RATE = 0.04
LOSS_LINES = 1000
NOISE = 0.01  # in ρ on a few hundred pairs. A tie goes to the later epoch, whose steps were finer


def passages(args: argparse.Namespace) -> list[str]:
    """The Train tab starts from these vectors, and any row of its data sets may be a test row.

    So none of those rows is read, nor its copy in another of the published labelled sets.
    """
    lines = data.passages(args.data, args.selection)
    named = [REGISTRY[name] for name in args.data if name in REGISTRY]
    if not any(source.kind == "labelled" and not source.sample for source in named):
        return lines
    offered = [name for name in classroom.offered() if name in classroom.PUBLISHED]
    tables = (table for name in offered for table in sources.tables(name, Selection()).values())
    tested = {mark for table in tables for x in table.texts for mark in marks(x)}
    return [line for line in lines if tested.isdisjoint(marks(line))]


def write_corpus(args: argparse.Namespace) -> Path:
    """Segment once into a file that gensim reads at full speed, in a shuffled order."""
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


def new_model(corpus: Path, args: argparse.Namespace) -> Word2Vec:
    with corpus.open(encoding="utf-8") as lines:
        size = sum(len(line.split()) for line in lines)
    if size < 2:
        raise InputError("too_few_rows", name=" ".join(args.data))
    tiny = size < TINY_CORPUS
    if tiny:
        print(f"Warning: the corpus is tiny ({size:,} words). Useful vectors take millions.")
    model = Word2Vec(
        sg=1,
        vector_size=args.dimensions,
        window=6,
        negative=8,
        # Skipping frequent words and dropping rare ones would leave nothing of a tiny corpus.
        sample=0 if tiny else 3e-5,
        min_count=1 if tiny else 5,
        max_final_vocab=2 * args.vocabulary,
        seed=args.seed,
        workers=args.workers,
    )
    model.build_vocab(corpus_file=str(corpus))
    return model


def chosen_rows(model: Word2Vec, count: int, language: str) -> list[int]:
    """The commonest words. Chinese Wikipedia is thick with transliterated names and thin on
    everyday words, so there jieba's dictionary has a say in what counts as common."""
    words = model.wv.index_to_key
    weights = np.array([model.wv.get_vecattr(word, "count") for word in words], float)
    if language == "zh":
        known = jieba_dictionary().frequencies
        weights *= (np.array([known.get(word, 0) for word in words]) + 20) ** 0.7
    return sorted(np.argsort(-weights, kind="stable")[:count].tolist())


def centre(vectors: Matrix) -> Matrix:
    """Remove the direction that all words share, so that unrelated ones have a cosine near 0."""
    return unit(unit(vectors) - unit(vectors).mean(axis=0))


def loss(model: Word2Vec, corpus: Path) -> float:
    """The mean of −ln σ(word · neighbour) − Σ ln σ(−word · random word), on the first lines.

    gensim's own figure is a float32 sum, which stops growing on a large corpus.
    """
    row, draw = model.wv.key_to_index, np.random.default_rng(0)
    kept = model.wv.expandos["sample_int"] / 2**32  # training skips most of the commonest words
    with corpus.open(encoding="utf-8") as file:
        lines = [[row[w] for w in line.split() if w in row] for line in islice(file, LOSS_LINES)]
    thinned = ([word for word in line if draw.random() < kept[word]] for line in lines)
    pairs = np.array([pair for line in thinned for pair in pairwise(line)][:10_000] or [(0, 0)])
    chances = draw.integers(model.cum_table[-1], size=(len(pairs), model.negative))
    others = np.hstack([pairs[:, 1:], model.cum_table.searchsorted(chances)])  # (pairs, 1 + k)
    scores = np.einsum("pd,pkd->pk", model.wv.vectors[pairs[:, 0]], model.syn1neg[others])
    scores[:, 0] *= -1
    return round(float(np.logaddexp(0, scores).sum(axis=1).mean()), 4)


def train(args: argparse.Namespace) -> tuple[Word2Vec, Matrix]:
    """Run the epochs. Returns the model and the vectors of the epoch that validated best."""
    corpus, checkpoint = write_corpus(args), args.checkpoints / "word2vec"
    pairs = vector_validation.pairs(args.language)
    if checkpoint.exists():
        model = Word2Vec.load(str(checkpoint))
    else:
        model = new_model(corpus, args)
        model.losses, model.agreements = [], []  # each point is [epoch, value]
    rates = np.linspace(LEARNING_RATE, 1e-4, args.epochs + 1)
    for epoch in tqdm(range(len(model.losses), args.epochs), "Epochs"):
        model.train(
            corpus_file=str(corpus),
            total_words=model.corpus_total_words,
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )
        vectors = model.wv.vectors.copy()
        commonest = slice(args.vocabulary)
        words = model.wv.index_to_key[commonest]
        score = vector_validation.agreement(words, centre(vectors[commonest]), pairs)
        tqdm.write(f"Epoch {epoch + 1}: validation ρ {score}")
        if score is None or all(score > earlier - NOISE for _, earlier in model.agreements):
            model.best = vectors
        model.losses.append([epoch + 1, loss(model, corpus)])
        model.agreements += [] if score is None else [[epoch + 1, score]]
        with (partial := checkpoint.with_suffix(".partial")).open("wb") as file:
            model.save(file)  # given a name instead, gensim spreads a large model over files
        partial.replace(checkpoint)
    return model, model.best


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("vectors", __doc__)
    add = parser.add_argument
    add("--dimensions", type=flags.positive, default=256)
    add("--vocabulary", type=flags.positive, default=30_000, help="words to keep")
    add("--workers", type=flags.positive, default=1, help="more is faster, but not repeatable")
    add("--blend-bert", action="store_true", help="join with BERT's vectors")
    parser.set_defaults(epochs=6)
    args = run.start(parser, argv, CORPORA)
    if not run.is_writer():
        return  # gensim has threads of its own, and no use for torchrun's processes
    base = Base(args.language) if args.blend_bert else None

    model, vectors = train(args)
    rows = chosen_rows(model, args.vocabulary, args.language)
    words, vectors = [model.wv.index_to_key[row] for row in rows], centre(vectors[rows])
    blend = {}
    if base:
        bert = vector_blend.bert_vectors(words, base)
        weight, vectors = vector_blend.best_blend(words, vectors, bert, args.language)
        blend = {"blend": base.entry.hub_id or base.entry.name, "blend_weight": weight}
    write_vectors(args.draft, words, vectors)
    example = next((word for word in words[len(words) // 50 :] if word.isalpha()), words[0])
    config = {"words": len(vectors), "dimensions": vectors.shape[1], "example": example}
    curves = {"training_loss": model.losses, "validation_rho": model.agreements}
    training = run.provenance(args, tokens=model.corpus_total_words, **curves)
    manifest = Manifest("vectors", "skip-gram", args.language, config | blend, training)
    run.finish(args, manifest, lambda folder: scoring.vectors(folder, args.language))


if __name__ == "__main__":
    run.as_script(main)
