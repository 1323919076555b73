"""A text as a network that reads in order gets it."""

from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.traditional import Script
from nlpdemo.topics.classification.sequence import SequenceClassifier
from nlpdemo.topics.classification.tokens import UNKNOWN, sequence_tokens


@dataclass(frozen=True)
class Token:
    text: str
    id: int

    @property
    def unknown(self) -> bool:
        return self.id == UNKNOWN


def tokens_of(text: str, model: SequenceClassifier, name: str) -> list[Token]:
    words, tokens = model.words(text), []
    for word, as_given in zip(words, Script(text).in_order(words), strict=True):
        own = sequence_tokens([word], model.ids)
        shown = [*as_given, as_given] if as_given != word else own  # its characters, then itself
        tokens += [Token(x, model.ids.get(y, UNKNOWN)) for x, y in zip(shown, own, strict=False)]
    limits.check_count(len(tokens), limits.TRACED_TOKENS, "too_many_to_trace")
    if all(token.unknown for token in tokens):
        raise InputError("nothing_to_read", name=name)
    return tokens
