"""The classic preprocessing pipeline. Each stage records what it removed or changed."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache

import regex

from nlpdemo.text.normalisation import Normalised
from nlpdemo.text.patterns import ADDRESS, HAN, is_word
from nlpdemo.text.spans import characters
from nlpdemo.text.stop_words import is_stop_word

STEPS = ("clean", "lowercase", "stop_words", "stem")
UNITS = ("word", "char")
LONGEST_NGRAM = 5


@dataclass(frozen=True)
class Change:
    before: str
    after: str  # empty where the token was removed


@dataclass(frozen=True)
class Stage:
    name: str
    changes: list[Change]  # one for each token that came in

    @property
    def tokens(self) -> list[str]:
        return [change.after for change in self.changes if change.after]

    @property
    def types(self) -> int:
        return len(set(self.tokens))


def substitutions(normalised: Normalised) -> Counter[tuple[str, str, str]]:
    """How often each rule of the normalisation put one thing for another."""
    return Counter((edit.rule, edit.before.text, edit.after.text) for edit in normalised.edits)


def clean(token: str) -> str:
    """Drop punctuation, emoji and addresses. It works on whole tokens, so 3.5 keeps its point."""
    return token if is_word(token) and not ADDRESS.fullmatch(token) else ""


def stem(token: str) -> str:
    """Porter's rules, which are for English only. They do not always leave a real word."""
    return porter()(token, False) if token.isascii() and token.isalpha() else token


def preprocess(
    words: Sequence[str], steps: Collection[str] = STEPS, drop_negations: bool = False
) -> list[Stage]:
    """The words as they came, then the result of each of the chosen steps."""
    rules: dict[str, Callable[[str], str]] = {
        "clean": clean,
        "lowercase": str.lower,
        "stop_words": lambda token: "" if is_stop_word(token, drop_negations) else token,
        "stem": stem,
    }
    stages = [Stage("words", [Change(word, word) for word in words])]
    for name in (name for name in STEPS if name in steps):
        stages.append(Stage(name, [Change(t, rules[name](t)) for t in stages[-1].tokens]))
    return stages


def ngrams(tokens: Sequence[str], n: int, unit: str = "word") -> Counter[tuple[str, ...]]:
    """Count each run of n words or characters. Only words outside Chinese have a space between."""
    if unit == "char":
        text = regex.sub(rf"(?<={HAN.pattern}) (?={HAN.pattern})", "", " ".join(tokens))
        tokens = [character.text for character in characters(text)]
    return Counter(tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1))


@cache
def porter() -> Callable[[str, bool], str]:
    import nltk  # whole: importing a part can deadlock with another thread that imports it

    stemmer: Callable[[str, bool], str] = nltk.PorterStemmer().stem
    return stemmer
