"""A model writes something whatever it is given. These are the signs that it is wrong."""

import re

from nlpdemo.text.patterns import HAN
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.topics.translation.lengths import length
from nlpdemo.topics.translation.sources import Source
from nlpdemo.topics.translation.vocabulary import Direction

LEAST_PROBABILITY = 0.5  # of a token, on the geometric mean. It was chosen on validation data.
# A translation's length over its source's. About one in twenty of Tatoeba's is below this.
LEAST_RATIO = {("en", "zh"): 0.85, ("zh", "en"): 0.45}
SHORTEST_JUDGED = 7
_NUMBER = re.compile(r"\d(?:[,. ]?\d)+")  # one digit is often written as a word


def doubts(source: Source, text: str, probability: float, direction: Direction) -> list[str]:
    size, to = length(source.text), direction[1]
    least = LEAST_RATIO.get(direction, 0) * size if size >= SHORTEST_JUDGED else 0
    signs = {
        "unknown_words": bool(source.unknown_words),
        "improbable": probability < LEAST_PROBABILITY,
        "too_short": length(text) < least,
        "extra_sentence": len(sentence_spans(text)) > 1,
        "lost_number": not _numbers(source.text) <= _numbers(text),
        "wrong_language": bool(HAN.search(text)) != (to == "zh"),
    }
    return [sign for sign, holds in signs.items() if holds]


def _numbers(text: str) -> set[str]:
    """Their digits alone, since French writes 1,000.5 as 1 000,5."""
    return {re.sub(r"\D", "", number) for number in _NUMBER.findall(text)}
