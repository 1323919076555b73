"""What the classic taggers can see of a word and its neighbours. People chose these, not data."""

from collections.abc import Sequence

import regex

from nlpdemo.text.patterns import HAN

_CLASSES = [(r"\p{Lu}+", "X"), (r"\p{Ll}+", "x"), (r"\d+", "9"), (r"\p{Han}+", "字")]
_PATTERNS = [(regex.compile(pattern), sign) for pattern, sign in _CLASSES]
WINDOW = 2  # words on each side
EDGE = "∅"


def shape(word: str) -> str:
    """Paris is Xx, NATO is X, and 3.5 is 9.9."""
    for pattern, sign in _PATTERNS:
        word = pattern.sub(sign, word)
    return word[:6]


def features(words: Sequence[str]) -> list[list[str]]:
    """Each word's features, written kind@place=value: word@-1=in is "in" just before it."""
    edge = [EDGE] * WINDOW
    lower = [*edge, *(word.lower() for word in words), *edge]
    shapes = [*edge, *map(shape, words), *edge]
    found = []
    for i, word in enumerate(words, WINDOW):
        own = ["bias@0="]
        own += [f"word@{at}={lower[i + at]}" for at in range(-WINDOW, WINDOW + 1)]
        own += [f"shape@{at}={shapes[i + at]}" for at in (-1, 0, 1)]
        own += [f"pair@{at}={lower[i + at]} {lower[i + at + 1]}" for at in (-1, 0)]
        if HAN.match(word):  # a character has no spelling, so more of its company stands in
            own += [f"pair@{at}={lower[i + at]} {lower[i + at + 1]}" for at in (-2, 1)]
        if len(word) > 1:
            sizes = range(1, min(len(word), 5))
            own += [f"prefix@0={lower[i][:size]}" for size in sizes]
            own += [f"suffix@0={lower[i][-size:]}" for size in sizes]
            own += [f"shapes@0={' '.join(shapes[i - 1 : i + 2])}"]
        found.append(own)
    return found


def describe(feature: str) -> tuple[str, int, str]:
    """Its kind, its place and its value."""
    kind, rest = feature.split("@", 1)
    place, value = rest.split("=", 1)
    return kind, int(place), value
