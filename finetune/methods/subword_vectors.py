"""Vectors for runs of characters, fitted so that those of a word add up to the word's own."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge

from nlpdemo.topics.vectors.storage import Matrix
from nlpdemo.topics.vectors.subwords import character_ngrams

MOST_NGRAMS = 12_000
PENALTY = 3.0  # an n-gram of only a few words should not be trusted as far as they are


def fit(words: list[str], vectors: Matrix) -> tuple[list[str], Matrix]:
    """The commonest n-grams, and their vectors by ridge regression."""
    counter = CountVectorizer(analyzer=character_ngrams, max_features=MOST_NGRAMS, dtype=np.float32)
    ridge = Ridge(PENALTY, fit_intercept=False, solver="sparse_cg", tol=1e-2)
    ridge.fit(counter.fit_transform(words), vectors)
    return list(counter.get_feature_names_out()), ridge.coef_.reshape(vectors.shape[1], -1).T
