"""Summaries that are made of the article's own sentences: its first, or TextRank's best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.text.spans import Span
from nlpdemo.topics.summaries.textrank import Graph, textrank

METHODS = ("lead", "textrank")
_ENDS_IN_PUNCTUATION = regex.compile(r"\p{P}$")


@dataclass(frozen=True)
class Sentence(Span):
    index: int  # among the article's sentences
    score: float  # TextRank's; or for the lead 1, 1/2, 1/3, …


@dataclass(frozen=True)
class Extract:
    text: str
    sentences: list[Sentence]  # those that were chosen, in the article's order
    article: list[Sentence]  # all of them
    graph: Graph | None  # TextRank's
    tied: bool  # a sentence that was left out has the same score as one that was chosen
    language: str
    model: str


def extract(text: str, method: str, count: int, language: str) -> Extract:
    if not (spans := sentence_spans(text)):
        raise InputError("empty_text")
    limits.check_count(len(spans), limits.ARTICLE_SENTENCES, "too_many_article_sentences")
    graph = textrank([span.text for span in spans]) if method == "textrank" else None
    scores = graph.rounds[-1] if graph else [1 / (i + 1) for i in range(len(spans))]
    article = [Sentence(x.text, x.start, x.end, i, scores[i]) for i, x in enumerate(spans)]
    order = best_first(scores)
    chosen = [article[i] for i in sorted(order[:count])]
    tied = count < len(order) and math.isclose(scores[order[count - 1]], scores[order[count]])
    return Extract(_joined(chosen, language), chosen, article, graph, tied, language, method)


def best_first(scores: Sequence[float]) -> list[int]:
    """A tie goes to the earlier sentence. Rounding keeps the last bits of a sum from deciding."""
    return sorted(range(len(scores)), key=lambda i: -round(scores[i], 9))


def _joined(sentences: Sequence[Span], language: str) -> str:
    """A headline has no full stop, so it keeps a line of its own."""
    gap = "" if language == "zh" else " "
    parts = (x.text + (gap if _ENDS_IN_PUNCTUATION.search(x.text) else "\n") for x in sentences)
    return "".join(parts).rstrip()
