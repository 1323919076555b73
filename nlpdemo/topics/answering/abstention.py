"""Whether the passage answers the question at all.

Some span always has the highest score, however poor. A small logistic regression therefore looks
at how high that score is, and at whether the passage even mentions what was asked about.
"""

from dataclasses import astuple, dataclass

from scipy.special import expit


@dataclass(frozen=True)
class Evidence:
    best_span: float  # its start and end scores added, less any penalty for its length
    no_answer: float  # the same for [CLS], to which training points where there is no answer
    coverage: float  # the share of the question's content words that the passage has


@dataclass(frozen=True)
class Abstention:
    """Unless `finetune.qa` has fitted it, it follows SQuAD 2.0: [CLS] must not beat the span."""

    weights: tuple[float, ...] = (1.0, -1.0, 0.0)  # one for each field of `Evidence`
    bias: float = 0.0
    threshold: float = 0.5  # below this, no answer is given

    def answerable(self, evidence: Evidence) -> float:
        products = (w * x for w, x in zip(self.weights, astuple(evidence), strict=True))
        return float(expit(sum(products) + self.bias))
