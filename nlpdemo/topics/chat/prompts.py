"""What the model reads: the message, and as much of the documents and the past turns as fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import regex

from nlpdemo.errors import InputError
from nlpdemo.topics.chat.template import Part, said
from nlpdemo.topics.chat.transcript import Turn
from nlpdemo.topics.generation.decoding import Tokenized
from nlpdemo.topics.search import bm25

if TYPE_CHECKING:  # importing it would import torch
    from nlpdemo.topics.chat.model import ChatModel

RETRIEVED = 4  # passages that it is given, where the documents do not all fit
LONGEST_TOKEN = 16  # characters. No text averages more, so a longer one cannot fit
# At most 1,000 characters, which end with a sentence if they can, and otherwise with a word.
_PASSAGE = regex.compile(
    r".{1,1000}\Z | .{300,1000}(?<=[.!?]\s|[。！？\n]) | .{300,1000}(?<=\s) | .{1000}",
    regex.DOTALL | regex.VERBOSE,
)
WITH_DOCUMENTS = {
    "en": "{documents}\n\nAnswer from the text above in one short sentence.\nQuestion: {message}",
    "zh": "{documents}\n\n请根据上文，用一句话简短回答。\n问题：{message}",
}


@dataclass(frozen=True)
class Prompt:
    parts: tuple[Part, ...]
    message: str  # as it was typed
    sources: tuple[int, ...] = ()  # the indices of the documents that it holds, whole or in part
    forgotten_turns: int = 0  # the oldest ones, for which there was no room

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(token for part in self.parts for token in part.ids)

    @property
    def tokenized(self) -> Tokenized:
        return Tokenized(self.ids, self.message)


def build(
    model: ChatModel,
    message: str,
    new_tokens: int,
    language: str = "en",
    documents: dict[int, str] | None = None,
    history: Sequence[Turn] = (),
    system: str = "",
) -> Prompt:
    """The message is never cut. The documents come next, and the past turns get what is left."""
    room = model.context - new_tokens
    opening = [said("system", system)] if system.strip() else []

    def prompt(passages: Sequence[tuple[int, str]], turns: Sequence[Turn] = ()) -> Prompt:
        past = [
            said(role, text)
            for turn in turns
            for role, text in (("user", turn.message), ("assistant", turn.reply))
        ]
        asked = said("user", message)
        if passages:
            joined = "\n\n".join(said("user", text).content for _, text in passages)
            wording = WITH_DOCUMENTS[language].format(documents=joined, message=asked.content)
            asked = replace(asked, content=wording)
        parts = model.template.lay_out([*opening, *past, asked])
        return Prompt(parts, message, tuple(dict.fromkeys(index for index, _ in passages)))

    def fits(passages: Sequence[tuple[int, str]], turns: Sequence[Turn] = ()) -> bool:
        characters = sum(len(text) for _, text in passages)
        return characters <= LONGEST_TOKEN * room and len(prompt(passages, turns).ids) <= room

    if not fits([]):
        raise InputError("chat_too_long", count=len(prompt([]).ids), most=max(room, 0))
    given = list((documents or {}).items())
    if not fits(given):
        ranked, given = _best_passages(message, given), []
        for passage in ranked:
            given += [passage] if fits([*given, passage]) else []
        if not given:
            raise InputError("no_room_for_documents")
    kept = 0
    while kept < len(history) and fits(given, history[-kept - 1 :]):
        kept += 1
    forgotten = len(history) - kept
    return replace(prompt(given, history[forgotten:]), forgotten_turns=forgotten)


def _best_passages(message: str, documents: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """Each with its document's index, the best by BM25 first. A long document has several."""
    passages = [(index, x) for index, text in documents for x in _PASSAGE.findall(text.strip())]
    order = bm25.rank(message, [text for _, text in passages])
    return [passages[place] for place in order[:RETRIEVED]]
