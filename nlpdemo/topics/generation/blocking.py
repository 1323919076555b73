"""The tokens that would put a word of the blocklist on the screen, and so are never drawn."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from nlpdemo import settings
from nlpdemo.text.blocklist import LONGEST, TokenBlocker
from nlpdemo.topics.generation.protocol import LanguageModel

_blockers = WeakKeyDictionary[LanguageModel, TokenBlocker]()


def blocked_tokens(model: LanguageModel, history: Sequence[int], vocabulary: int) -> list[int]:
    if not settings.blocklist():
        return []

    def text_of(tokens: Sequence[int]) -> str:
        return b"".join(map(model.token_bytes, tokens)).decode(errors="ignore")

    if model not in _blockers:
        _blockers[model] = TokenBlocker(text_of([token]) for token in range(vocabulary))
    return _blockers[model].after(text_of(history[-LONGEST:]))
