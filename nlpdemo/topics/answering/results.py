"""An answer that was marked in a passage, with the scores behind it."""

from dataclasses import dataclass

from nlpdemo.text.spans import Span
from nlpdemo.topics.answering.abstention import Abstention, Evidence
from nlpdemo.topics.answering.support import Word


@dataclass(frozen=True)
class Token(Span):
    start_score: float  # the network's own outputs
    end_score: float
    starts: float  # the probability that the answer, if there is one, starts here
    ends: float


@dataclass(frozen=True)
class Candidate(Span):
    start_score: float
    end_score: float
    penalty: float  # for its length, which is taken off the sum of those two
    probability: float  # among all the spans, so supposing that there is an answer


@dataclass(frozen=True)
class Answer(Span):
    """Where no answer was found, its text is empty and its probability is 0."""

    probability: float  # that of the best span, times `answerable`
    answerable: float  # the probability that the passage answers the question
    evidence: Evidence  # for that
    abstention: Abstention  # how the evidence is weighed
    candidates: list[Candidate]  # best first, whether or not the first was given
    tokens: list[Token]
    windows: list[Span]  # the parts of the passage that were read apart
    question_words: list[Word]
    language: str
