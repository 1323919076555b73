"""The CNN, RNN, GRU and LSTM, trained by Adam on batches of texts of like length."""

import copy
import random
from collections.abc import Iterator, Sequence
from functools import partial

import torch

from nlpdemo import limits
from nlpdemo.models.batches import by_length
from nlpdemo.runtime import scheduler
from nlpdemo.runtime.progress import track
from nlpdemo.text.language import LANGUAGES
from nlpdemo.topics.classification.protocol import Logits
from nlpdemo.topics.classification.sequence import SequenceClassifier, padded
from nlpdemo.topics.classification.tokens import PADDING, SPECIAL_TOKENS, token_ids
from nlpdemo.topics.experiments import embeddings
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.learner import Step, default_epochs
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.vectors.space import space_for

BATCH_TOKENS, BATCH_ROWS = 2048, 32
CHECK_STEPS = 150  # a long epoch is measured in parts of about this many steps


class SequenceLearner:
    def __init__(self, corpus: Corpus, recipe: Recipe) -> None:
        self.corpus, self.recipe, words = corpus, recipe, corpus.words
        vectors = {}
        if recipe.pretrained and corpus.language in LANGUAGES:
            vectors = embeddings.starting_vectors(space_for([], language=corpus.language))
        train = track([words[row] for row in corpus.split.train], "counting")
        tokens = embeddings.vocabulary(train, vectors, 2)[: len(SPECIAL_TOKENS) + recipe.vocabulary]
        self.model = SequenceClassifier(
            recipe.model, tokens, corpus.labels, recipe.hidden, recipe.bidirectional
        )
        limits.check_count(self.model.parameters, limits.PARAMETERS, "too_many_parameters")
        embeddings.initialise(self.model, vectors, recipe.seed)
        self.ids = [token_ids(text, self.model.ids) for text in track(words, "counting")]

    def steps(self) -> Iterator[Step]:
        recipe, corpus, network = self.recipe, self.corpus, self.model.network
        draw, rows = random.Random(recipe.seed), list(corpus.split.train)
        network.generator = torch.Generator().manual_seed(recipe.seed)
        # Only the embeddings of a batch's own tokens are updated, so a step does not get slower
        # as the vocabulary grows.
        network.embedding.sparse, table = True, network.embedding.weight
        layers = [weights for weights in network.parameters() if weights is not table]
        optimisers = [
            torch.optim.SparseAdam([table], recipe.learning_rate),
            torch.optim.Adam(layers, recipe.learning_rate, fused=True),
        ]
        weights = torch.tensor(corpus.class_weights(recipe.class_weights), dtype=torch.float32)
        targets = torch.tensor(corpus.targets)

        def batches() -> list[list[int]]:
            draw.shuffle(rows)
            groups = by_length([len(self.ids[row]) for row in rows], BATCH_TOKENS, BATCH_ROWS)
            return [[rows[i] for i in group] for group in draw.sample(groups, len(groups))]

        def learn(batch: list[int]) -> None:
            ids, truth = padded([self.ids[row] for row in batch]), targets[batch]
            logits = network.train()(ids, ids != PADDING)
            losses = torch.nn.functional.cross_entropy(logits, truth, weights, reduction="none")
            losses.mean().backward()
            torch.nn.utils.clip_grad_norm_(layers, 1.0)  # an RNN's can explode
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            network.eval()

        count = len(batches())
        epochs = recipe.epochs or default_epochs(count, 300, least=4)
        parts = max(round(count / CHECK_STEPS), 1)
        checks = {count * part // parts for part in range(1, parts + 1)}
        for epoch in range(epochs):
            for number, batch in enumerate(batches(), 1):
                scheduler.run(partial(learn, batch))
                position = epoch + number / count
                yield Step(position, position / epochs, number in checks)

    def logits(self, rows: Sequence[int], model: SequenceClassifier) -> Logits:
        return model.score([self.ids[row] for row in rows])

    def snapshot(self) -> SequenceClassifier:
        model = copy.copy(self.model)
        model.network = copy.deepcopy(self.model.network)
        return model
