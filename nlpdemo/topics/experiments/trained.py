"""A classifier that a run has made: its answers, its record, and its model folder."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models.folder import (
    Manifest,
    Score,
    read_manifest,
    read_scores,
    write_manifest,
    write_scores,
)
from nlpdemo.topics.classification.protocol import OwnClassifier
from nlpdemo.topics.classification.sentiment import Verdict, load_own, verdict
from nlpdemo.topics.experiments.evaluation import Evaluation
from nlpdemo.topics.experiments.recipe import Recipe

ENDINGS = ("finished", "stopped", "out_of_time", "diverged")


@dataclass(frozen=True)
class Point:
    position: float  # epochs; for logistic regression, the optimiser's iterations
    training_loss: float
    training_accuracy: float
    validation_loss: float
    validation_accuracy: float


@dataclass(frozen=True)
class Stop:
    """Where a run was cut short, and by what."""

    position: float  # that of its curve's last point
    ended: str = "stopped"  # or "out_of_time"

    def is_reached(self, position: float, stride: float) -> bool:
        """A saved position is rounded, to three decimals or more. The nearest step is meant."""
        return position + min(stride / 2, 0.000_501) >= self.position


@dataclass(frozen=True)
class Record:
    data: str
    training_rows: int
    curve: list[Point]
    best: int  # the point whose weights were kept
    ended: str  # one of ENDINGS
    seconds: float

    @property
    def kept(self) -> Point:
        return self.curve[self.best]

    @property
    def stop(self) -> Stop | None:
        """None if the run came to its end by itself, as it would again."""
        cut_short = self.ended in ("stopped", "out_of_time")
        return Stop(self.curve[-1].position, self.ended) if cut_short else None


@dataclass(frozen=True, repr=False)
class TrainedClassifier:
    model: OwnClassifier
    language: str  # "zh", "en" or "other"
    recipe: Recipe
    record: Record
    evaluation: Evaluation  # on the test split

    def __repr__(self) -> str:
        return (
            f"<{self.recipe.model} classifier of {self.model.labels}, accuracy {self.accuracy:.3f}>"
        )

    @property
    def parameters(self) -> int:
        return self.model.parameters

    @property
    def accuracy(self) -> float:
        return self.evaluation.accuracy

    @property
    def balanced_accuracy(self) -> float:
        return self.evaluation.balanced_accuracy

    def predict(self, text: str) -> Verdict:
        """A text with no known term gets the model's prior, as `.reading` shows."""
        text = limits.check_text(text, limits.MODEL_CHARACTERS)
        return verdict(self.model, text, self.recipe.model, self.language)

    def save(self, folder: str | PathLike[str]) -> None:
        """A model folder, with no pickle and none of the texts. Nothing is ever overwritten."""
        path = Path(folder)
        if path.is_file() or any(path.glob("*")):
            raise InputError("folder_not_empty", folder=path)
        path.mkdir(parents=True, exist_ok=True)
        self.model.save(path)
        result = self.evaluation
        always = [
            [sum(row) * (x == result.majority) for x in result.labels] for row in result.confusion
        ]
        majority = {"label": result.majority, "accuracy": result.baseline, "confusion": always}
        details = {"labels": result.labels, "confusion": result.confusion, "majority": majority}
        score = Score(self.record.data, "test", "accuracy", self.accuracy, result.rows, details)
        write_scores(path, [score])
        record, recipe = self.record, asdict(self.recipe)
        options = ", ".join(f"{name}={value!r}" for name, value in recipe.items())
        options += f", stop_at={record.stop.position}" if record.stop else ""
        run = {
            "command": f"api.train_classifier(table, {options})",
            "data": [record.data],
            "rows": record.training_rows,
            "curve_unit": "iteration" if self.recipe.model == "logistic" else "epoch",
            "training_loss": [[p.position, p.training_loss] for p in record.curve],
            "validation_loss": [[p.position, p.validation_loss] for p in record.curve],
            "recipe": recipe,
            "record": asdict(record),
        }
        config = self.model.config
        write_manifest(path, Manifest("sentiment", self.recipe.model, self.language, config, run))


def load_trained(folder: Path) -> TrainedClassifier:
    """What `save` wrote. It may be a visitor's, so every part is tried before it is used."""
    manifest = read_manifest(folder)
    if manifest is None or "recipe" not in manifest.training:
        raise ModelError("not_a_saved_classifier")
    model, run = load_own(folder, manifest), manifest.training
    (score,) = read_scores(folder)
    size = len(model.labels)
    confusion = np.array(score.details["confusion"], np.uint32).reshape(size, size).tolist()
    evaluation = Evaluation(model.labels, confusion, score.details["majority"]["label"])
    trained = TrainedClassifier(
        model, manifest.language, Recipe(**run["recipe"]), _record(run["record"]), evaluation
    )
    limits.check_strings("labels", model.labels)
    if (
        size > limits.CLASSES
        or trained.recipe.model != manifest.architecture
        or not evaluation.baseline
    ):
        raise ValueError("the manifest contradicts itself")
    trained.predict(" ".join(model.terms[-5:]))
    return trained


def _record(saved: dict[str, Any]) -> Record:
    curve = [Point(**{name: float(x) for name, x in point.items()}) for point in saved["curve"]]
    return Record(
        str(saved["data"]),
        int(saved["training_rows"]),
        curve,
        range(len(curve))[saved["best"]],
        limits.check_choice("ended", saved["ended"], ENDINGS),
        float(saved["seconds"]),
    )
