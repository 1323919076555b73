"""Naive Bayes, logistic regression and the MLP, as scikit-learn trains them."""

import math
import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import vstack
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier

from nlpdemo import limits
from nlpdemo.runtime.progress import track
from nlpdemo.topics.classification.bag import BagClassifier, Layer
from nlpdemo.topics.classification.features import fit_vectoriser
from nlpdemo.topics.classification.protocol import Logits
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.learner import Step, default_epochs
from nlpdemo.topics.experiments.recipe import Recipe

# TF-IDF values are far smaller than counts, so they need less smoothing and allow larger weights.
SMOOTHING = {"bow": 1.0, "tfidf": 0.1}
INVERSE_PENALTY = {"bow": 1.0, "tfidf": 20.0}
ITERATIONS = (1, 2, 3, 5, 7, 10, 14, 20, 30, 50, 100)  # logistic regression is measured after each
BATCH_ROWS = 64
STEP_ROWS = 16 * BATCH_ROWS

warnings.filterwarnings("ignore", category=ConvergenceWarning)  # we pause the optimiser on purpose


class BagLearner:
    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self.recipe, self.labels = recipe, corpus.labels
        words, train = corpus.words, corpus.split.train
        self.vectoriser, self.inputs = fit_vectoriser(
            track([words[row] for row in train], "counting"),
            recipe.unit,
            recipe.ngrams,
            recipe.vocabulary,
            tfidf=recipe.features == "tfidf",
        )
        terms, classes = len(self.vectoriser.terms), len(self.labels)
        size = (terms + classes) * recipe.hidden if recipe.model == "mlp" else terms * classes
        limits.check_count(size, limits.PARAMETERS, "too_many_parameters")
        held_out = corpus.split.validation + corpus.split.test
        others = self.vectoriser.rows(track([words[row] for row in held_out], "counting"))
        self.matrix = vstack([self.inputs, others], "csr")[np.argsort(train + held_out)]
        self.targets = corpus.targets[train]
        self.weights = corpus.class_weights(recipe.class_weights)[self.targets].astype(np.float32)
        self.layers: list[Layer] = []

    def steps(self) -> Iterator[Step]:
        by_model = {"naive_bayes": self._naive_bayes, "logistic": self._logistic, "mlp": self._mlp}
        return by_model[self.recipe.model]()

    def logits(self, rows: Sequence[int], model: BagClassifier) -> Logits:
        return model.score(self.matrix[rows])

    def snapshot(self) -> BagClassifier:
        return BagClassifier(self.vectoriser, self.layers, self.labels)

    def _naive_bayes(self) -> Iterator[Step]:
        """One pass of counting. A class's score is ln P(class) + Σ value × ln P(term | class)."""
        model = MultinomialNB(alpha=SMOOTHING[self.recipe.features])
        model.fit(self.inputs, self.targets, self.weights)
        self.layers = [(model.feature_log_prob_.T, model.class_log_prior_)]
        yield Step(1, 1, check=True)

    def _logistic(self) -> Iterator[Step]:
        model = LogisticRegression(C=INVERSE_PENALTY[self.recipe.features], warm_start=True)
        done = 0
        for number, until in enumerate(ITERATIONS, 1):
            model.set_params(max_iter=until - done).fit(self.inputs, self.targets, self.weights)
            self.layers = [(model.coef_.T, model.intercept_)]
            done += int(model.n_iter_[0])
            yield Step(done, number / len(ITERATIONS), check=True)
            if done < until:  # it has converged
                return

    def _mlp(self) -> Iterator[Step]:
        recipe, rows = self.recipe, len(self.targets)
        draw = np.random.RandomState(recipe.seed)
        model = MLPClassifier(
            [recipe.hidden], learning_rate_init=recipe.learning_rate, random_state=draw
        )
        epochs = recipe.epochs or default_epochs(math.ceil(rows / BATCH_ROWS), 200, least=4)
        for epoch in range(epochs):
            parts = np.array_split(draw.permutation(rows), math.ceil(rows / STEP_ROWS))
            for number, part in enumerate(parts, 1):
                model.set_params(batch_size=min(BATCH_ROWS, len(part)))
                classes = range(len(self.labels))
                model.partial_fit(
                    self.inputs[part], self.targets[part], self.weights[part], classes
                )
                self.layers = list(zip(model.coefs_, model.intercepts_, strict=True))
                position = epoch + number / len(parts)
                yield Step(position, position / epochs, check=True)
