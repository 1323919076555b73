"""A chat template lays a conversation out as one text, with control tokens between its messages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nlpdemo.models.tasks import CHAT, WrongTask
from nlpdemo.text.normalisation import normalise

_TYPED = "\0"  # marks a control token's spelling inside a message. No normalised text has it


@dataclass(frozen=True)
class Message:
    role: str  # "system", "user" or "assistant"
    content: str  # normalised


@dataclass(frozen=True)
class Part:
    """A stretch of a prompt: one of the template's control tokens, or the text between two."""

    text: str
    ids: tuple[int, ...]
    is_control: bool


class Template:
    """It comes with a model's tokenizer, and needs none of its weights."""

    def __init__(self, folder: Path) -> None:
        from nlpdemo.models.transformer import load_tokenizer, loading_alone

        with loading_alone():
            self._tokenizer = load_tokenizer(folder)
        if not self._tokenizer.chat_template:
            raise WrongTask(CHAT)
        self._plain = self._tokenizer.backend_tokenizer
        self._plain.encode_special_tokens = True  # it reads their spellings as ordinary text
        added = sorted(self._plain.get_added_tokens_decoder().items())
        self.special: dict[str, int] = {x.content: number for number, x in added if x.special}
        spellings = "|".join(map(re.escape, sorted(self.special, key=len, reverse=True)))
        self._control = re.compile(f"({spellings})")

    def lay_out(self, messages: Sequence[Message]) -> tuple[Part, ...]:
        """The conversation, as far as where the model's reply begins.

        Only the template can put a control token there. One that a visitor has typed stays text,
        or they could end their own turn and speak as the system.
        """
        marked = [
            {"role": x.role, "content": self._control.sub(_mark, x.content)} for x in messages
        ]
        text = self._tokenizer.apply_chat_template(
            marked, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return tuple(map(self._part, filter(None, self._control.split(text))))

    def _part(self, text: str) -> Part:
        if text in self.special:
            return Part(text, (self.special[text],), is_control=True)
        text = text.replace(_TYPED, "")
        ids = self._plain.encode(text, add_special_tokens=False).ids
        return Part(text, tuple(ids), is_control=False)


def said(role: str, text: str) -> Message:
    return Message(role, normalise(text).text.strip())


def _mark(spelling: re.Match[str]) -> str:
    return spelling[0][0] + _TYPED + spelling[0][1:]
