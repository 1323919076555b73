"""The standard comparisons. Each changes one thing in the visitor's own recipe."""

from dataclasses import replace

from nlpdemo.topics.classification.protocol import BAG_MODELS
from nlpdemo.topics.experiments.recipe import NEURAL, Recipe

# By name: the setting, its values, the models that have it, and the one to use in place of others.
COMPARISONS: dict[str, tuple[str, list[object], tuple[str, ...], str]] = {
    "features": ("features", ["bow", "tfidf"], BAG_MODELS, "logistic"),
    "models": ("model", ["logistic", "mlp"], BAG_MODELS, "logistic"),
    "rates": ("learning_rate", [0.0001, 0.001, 0.01, 0.1], NEURAL, "mlp"),
    "sizes": ("hidden", [2, 16, 128], NEURAL, "mlp"),
    "weights": ("class_weights", [False, True], (*BAG_MODELS, *NEURAL), "logistic"),
}


def variants(name: str, recipe: Recipe) -> list[Recipe]:
    setting, values, models, stand_in = COMPARISONS[name]
    start = recipe if recipe.model in models else replace(recipe, model=stand_in)
    return [replace(start, **{setting: value}) for value in values]  # type: ignore[arg-type]
