"""Ordinary sentences with labels from a rule, to show a classifier what is not an opinion.

Rules make mistakes, so these rows are trained on and never scored.
"""

import random
import re
from collections.abc import Iterator

from nlpdemo.data import files, sources
from nlpdemo.data.examples import Review
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.tables.table import read_table
from nlpdemo.errors import InputError

FACTS, PARAGRAPHS = 4000, 40_000  # they are drawn from the first, which are on broad subjects
STRONG = 0.55  # VADER's score runs from −1 to 1, and "I love it" has 0.64

_NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|too|hardly|cannot)\b|n't|!", re.I)
_SHORT_SENTENCE = re.compile(r"(?:^|(?<=\. ))[A-Z][^.()\"]{25,110}\.(?= [A-Z]|$)|^[^。]{8,40}。")


def rows(name: str) -> list[Review]:
    source = str(REGISTRY[name].made_from)
    if (folder := sources.locate(source, "prose")) is None:
        raise InputError("not_on_hub", name=name)
    if REGISTRY[source].articles:
        return _facts(files.read_text(min(folder.glob("*.txt*"))))
    file = sources.split_files(folder)["train"]
    # A translation has the sentiment of its original, so one lexicon labels both languages.
    pairs = read_table(file, name[-2:], labelled=False), read_table(file, "en", labelled=False)
    labels = _by_lexicon(pairs[1].texts)
    return [Review(text, x) for text, x in zip(pairs[0].texts, labels, strict=True) if x]


def _facts(encyclopedia: str) -> list[Review]:
    lines = encyclopedia.split("\n", PARAGRAPHS)[:-1]
    found = [sentence for line in lines for sentence in _SHORT_SENTENCE.findall(line)]
    drawn = random.Random(0).sample(found, min(FACTS, len(found)))
    labelled = zip(drawn, _by_lexicon(drawn), strict=True)
    return [Review(text, label) for text, label in labelled if label == "neutral"]


def _by_lexicon(sentences: list[str]) -> Iterator[str | None]:
    """None where the rule is unsure, as it is of any negation and of any mild word."""
    try:
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer
    except ImportError as error:
        raise InputError("no_training_extra") from error
    vader = SentimentIntensityAnalyzer()
    for sentence in sentences:
        scores = vader.polarity_scores(sentence)
        if _NEGATION.search(sentence):
            yield None
        elif scores["neu"] == 1:
            yield "neutral"
        elif sentence.endswith("?") or (scores["pos"] and scores["neg"]):
            yield None
        elif scores["compound"] > STRONG:
            yield "positive"
        else:
            yield "negative" if scores["compound"] < -STRONG * 0.8 else None
