"""An instruction-tuned model answers a message, from what it has learnt or from documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.language import is_chinese
from nlpdemo.topics.chat import prompts
from nlpdemo.topics.chat.loading import chat_model, message_language, reads
from nlpdemo.topics.chat.prompts import Prompt
from nlpdemo.topics.chat.template import Part
from nlpdemo.topics.chat.transcript import Turn
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.decoding import Generation
from nlpdemo.topics.generation.sampling import Sampling

__all__ = ["NEW_TOKENS", "SAMPLING", "Reply", "Turn", "prepare", "reads", "stream"]

SAMPLING = Sampling(temperature=0.7)
NEW_TOKENS = 128


@dataclass(frozen=True, kw_only=True)
class Reply(Generation):
    """It is whole if it has `ended`. Otherwise it is still growing, or has run out of tokens."""

    prompt: str  # all that the model read
    parts: tuple[Part, ...]  # the same, with the template's control tokens told apart
    sources: tuple[int, ...]  # the indices of the documents that it was given, whole or in part
    forgotten_turns: int  # the oldest of the history, for which there was no room


def stream(
    message: str,
    documents: Sequence[str] | None = None,
    *,
    history: Sequence[Turn] = (),
    sampling: Sampling = SAMPLING,
    seed: int | None = None,
    max_new_tokens: int = NEW_TOKENS,
    language: str | None = None,
    system: str = "",
    begun: Sequence[int] = (),
) -> Iterator[Reply]:
    """The reply so far, after each token. `begun` are tokens that it must open with."""
    seed = decoding.check_seed(seed)
    language, prompt = prepare(message, documents, history, max_new_tokens, language, system)
    model = chat_model(language)
    for so_far in decoding.stream(model, prompt.tokenized, max_new_tokens, sampling, seed, begun):
        yield Reply(
            **vars(so_far),
            prompt=prompt.text,
            parts=prompt.parts,
            sources=prompt.sources,
            forgotten_turns=prompt.forgotten_turns,
        )


def prepare(
    message: str,
    documents: Sequence[str] | None = None,
    history: Sequence[Turn] = (),
    max_new_tokens: int = NEW_TOKENS,
    language: str | None = None,
    system: str = "",
) -> tuple[str, Prompt]:
    """The message's language and its prompt. All is checked before the model is fetched."""
    message = limits.check_text(message, limits.MODEL_CHARACTERS)
    system = limits.check_text(system, limits.MODEL_CHARACTERS, allow_blank=True)
    new_tokens = limits.check_integer("max_new_tokens", max_new_tokens, 1, limits.NEW_TOKENS)
    language = message_language(message, language)
    if not reads("zh") and any(map(is_chinese, [system, *(x.message for x in history)])):
        raise InputError("chat_english_only")
    readable = _readable(documents)
    model = chat_model(language)
    return language, prompts.build(model, message, new_tokens, language, readable, history, system)


def _readable(documents: Sequence[str] | None) -> dict[int, str]:
    """By index. Blank ones are left out, and so are Chinese ones if the model cannot read them."""
    texts = [] if documents is None else limits.check_strings("documents", documents)
    limits.check_count(len(texts), limits.DOCUMENTS, "too_many_documents")
    limits.check_text("".join(texts), limits.CORPUS_CHARACTERS, allow_blank=True)
    filled = {index: text for index, text in enumerate(texts) if not limits.is_blank(text)}
    if reads("zh"):
        return filled
    english = {i: text for i, text in filled.items() if text.isascii() or not is_chinese(text)}
    if filled and not english:
        raise InputError("chat_chinese_documents")
    return english
