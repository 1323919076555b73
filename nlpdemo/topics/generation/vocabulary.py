"""The tokens of our own language models: characters for Chinese, and words for English."""

from collections import Counter
from collections.abc import Iterable, Iterator

from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import WORD, is_word
from nlpdemo.text.traditional import script_of
from nlpdemo.topics.generation.protocol import Encoded, LanguageModel

UNKNOWN, BOUNDARY = 0, 1  # one token stands both before a text and after it
SPECIAL_TOKENS = ["<unk>", "<|endoftext|>"]


def units(text: str, unit: str) -> Iterator[tuple[str, int, int]]:
    """Each "char" or "word", in lower case, with its offsets."""
    if unit == "char":
        return ((" " if c.isspace() else c.lower(), i, i + 1) for i, c in enumerate(text))
    return ((m[0].lower(), *m.span()) for m in WORD.finditer(text))


class Vocabulary:
    def __init__(self, tokens: list[str], unit: str) -> None:
        self.tokens, self.unit = tokens, unit
        self.ids = {token: i for i, token in enumerate(tokens)}
        self._as_trained = script_of(tokens)

    @classmethod
    def of(cls, texts: Iterable[str], unit: str, size: int) -> "Vocabulary":
        counts = Counter(
            token for text in texts for token, _, _ in units(normalise(text).text, unit)
        )
        commonest = [token for token, _ in counts.most_common(size - len(SPECIAL_TOKENS))]
        return cls(SPECIAL_TOKENS + commonest, unit)

    def encode(self, text: str) -> Encoded:
        found = list(units(self._as_trained(text), self.unit))
        ids = [self.ids.get(token, UNKNOWN) for token, _, _ in found]
        return Encoded([BOUNDARY], ids, [(start, end) for _, start, end in found])

    def token_bytes(self, token: int) -> bytes:
        text = self.tokens[token]
        spaced = self.unit == "word" and token >= len(SPECIAL_TOKENS) and is_word(text)
        return f"{' ' * spaced}{text}".encode()


class OwnLanguageModel(LanguageModel):
    """One that reads and writes by such a vocabulary."""

    vocabulary: Vocabulary

    def encode(self, text: str) -> Encoded:
        return self.vocabulary.encode(text)

    def token_bytes(self, token: int) -> bytes:
        return self.vocabulary.token_bytes(token)
