"""Skip-gram with negative sampling, by gensim, with a checkpoint after each epoch."""

import argparse
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from tqdm import tqdm

from finetune.methods import vector_validation
from nlpdemo.topics.vectors.storage import Matrix, centre

LEARNING_RATE = 0.04
LOSS_LINES = 1000
NOISE = 0.01  # in ρ on a few hundred pairs. A tie goes to the later epoch, whose steps were finer


def new_model(corpus: Path, args: argparse.Namespace, tiny: bool) -> Word2Vec:
    model = Word2Vec(
        sg=1,
        vector_size=args.dimensions,
        window=5,
        negative=5,
        # Skipping frequent words and dropping rare ones would leave nothing of a tiny corpus.
        sample=0 if tiny else 3e-5,
        min_count=1 if tiny else 5,
        max_final_vocab=round(1.5 * args.vocabulary),
        seed=args.seed,
        workers=args.workers,
    )
    model.build_vocab(corpus_file=str(corpus))
    return model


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


def train(corpus: Path, args: argparse.Namespace, tiny: bool) -> tuple[Word2Vec, Matrix]:
    """Run the epochs. Returns the model and the vectors of the epoch that validated best."""
    checkpoint = args.checkpoints / "word2vec"
    pairs = vector_validation.pairs(args.language)
    if checkpoint.exists():
        model = Word2Vec.load(str(checkpoint))
    else:
        model = new_model(corpus, args, tiny)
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
