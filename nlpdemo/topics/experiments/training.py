"""The loop that every model goes through: learn a little, measure, and keep the best so far."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import Progress, WrapUp, report
from nlpdemo.topics.classification.protocol import BAG_MODELS, OwnClassifier
from nlpdemo.topics.experiments.corpus import Corpus, spread
from nlpdemo.topics.experiments.evaluation import evaluate
from nlpdemo.topics.experiments.learner import Learner
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Point, Record, Stop, TrainedClassifier

MEASURED_TRAINING, MEASURED_VALIDATION = 500, 2000  # rows, for each point of the curve


@dataclass(frozen=True)
class Curve:
    """A run that is under way."""

    points: list[Point]


def train(
    corpus: Corpus, recipe: Recipe, seconds: float, stop: Stop | None = None
) -> Iterator[Curve | TrainedClassifier]:
    """The curve as it grows, and last the model of least validation loss, with its test scores.

    The seed decides every step. So the `stop` of a run that was cut short makes that run again.
    """
    learner = _learner(corpus, recipe)
    weights = corpus.class_weights(recipe.class_weights)
    seen = spread(corpus.split.train, MEASURED_TRAINING)
    unseen = spread(corpus.split.validation, MEASURED_VALIDATION)

    def measure(model: OwnClassifier, rows: Sequence[int]) -> tuple[float, float]:
        """The loss is the mean of −ln P(the right label), weighted as in training."""
        logits, truth = learner.logits(rows, model), corpus.targets[rows]
        surprise = -log_softmax(logits, axis=1)[np.arange(len(rows)), truth]
        loss = np.average(surprise, weights=weights[truth])
        return float(loss), float(np.mean(logits.argmax(axis=1) == truth))

    points: list[Point] = []
    best, ended, started = None, "finished", time.monotonic()
    before = 0.0
    for step in learner.steps():
        spent = (time.monotonic() - started) / seconds
        try:
            report(Progress("training", fraction=max(step.done, spent)))
            ended = "out_of_time" if spent >= 1 and step.done < 1 else ended
        except WrapUp:
            ended = "stopped"
        if stop and stop.is_reached(step.position, stride=step.position - before):
            ended = stop.ended
        before = step.position
        if step.check or ended != "finished":
            model = learner.snapshot()
            point = Point(round(step.position, 5), *measure(model, seen), *measure(model, unseen))
            if not np.isfinite([point.training_loss, point.validation_loss]).all():
                ended = "diverged"
                break
            points.append(point)
            if best is None or point.validation_loss < best[0].validation_loss:
                best = (point, model)
            yield Curve(list(points))
        if ended != "finished":
            break
    if best is None:
        raise InputError("diverged")
    kept, model = best
    evaluation = evaluate(corpus, learner.logits(corpus.split.test, model))
    name, rows, seconds = corpus.table.name, len(corpus.split.train), time.monotonic() - started
    record = Record(name, rows, points, points.index(kept), ended, round(seconds, 2))
    yield TrainedClassifier(model, corpus.language, recipe, record, evaluation)


def finished(run: Iterator[Curve | TrainedClassifier]) -> TrainedClassifier:
    return next(state for state in run if isinstance(state, TrainedClassifier))


def _learner(corpus: Corpus, recipe: Recipe) -> Learner:
    if recipe.model in BAG_MODELS:
        from nlpdemo.topics.experiments.bag_learners import BagLearner

        return BagLearner(corpus, recipe)
    from nlpdemo.topics.experiments.sequence_learner import SequenceLearner  # and with it, torch

    return SequenceLearner(corpus, recipe)
