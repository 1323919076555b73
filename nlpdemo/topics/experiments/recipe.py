"""The settings of one run."""

from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.topics.classification.bag import LONGEST_NGRAM
from nlpdemo.topics.classification.features import UNITS
from nlpdemo.topics.classification.protocol import BAG_MODELS, SEQUENCE_MODELS

MODELS = (*BAG_MODELS, *SEQUENCE_MODELS)
FEATURES = ("tfidf", "bow")
NEURAL = ("mlp", *SEQUENCE_MODELS)  # these have a learning rate, a hidden size and epochs


@dataclass(frozen=True)
class Recipe:
    model: str = "logistic"
    features: str = "tfidf"  # this and the next two are for the models that read a bag of terms
    unit: str = "both"
    ngrams: int = 2
    vocabulary: int = 30_000
    learning_rate: float = 0.002
    hidden: int = 64
    epochs: int | None = None  # by default, more for a small data set
    class_weights: bool = False
    pretrained: bool = True  # a sequence model starts from the app's word vectors
    bidirectional: bool = True
    seed: int = 42

    def __post_init__(self) -> None:
        for name, choices in [("model", MODELS), ("features", FEATURES), ("unit", UNITS)]:
            limits.check_choice(name, getattr(self, name), choices)
        limits.check_number("learning_rate", self.learning_rate, 0.000_001, 1)
        flags = ("class_weights", "pretrained", "bidirectional")
        limits.check_flags(**{name: getattr(self, name) for name in flags})
        for name, least, most in [
            ("ngrams", 1, LONGEST_NGRAM),
            ("vocabulary", 1, limits.VOCABULARY),
            ("hidden", 1, limits.HIDDEN_UNITS),
            ("seed", 0, 2**32 - 1),
            *([("epochs", 1, limits.EPOCHS)] if self.epochs is not None else []),
        ]:
            whole = limits.check_integer(name, getattr(self, name), least, most)
            object.__setattr__(self, name, whole)  # the page's number boxes give 64.0
