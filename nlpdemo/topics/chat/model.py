"""An instruction-tuned model is a language model like GPT-2, with a template for conversations.

The template lays the messages out as one text, with control tokens between them. The model then
continues that text, as any language model would, until it draws the token that ends a turn.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from nlpdemo.models.tasks import CHAT, WrongTask
from nlpdemo.models.transformer import load_tokenizer, loading_alone
from nlpdemo.runtime import memory
from nlpdemo.topics.chat.template import Message, Part
from nlpdemo.topics.generation.gpt2 import Gpt2

CONTEXT = 2048  # tokens. The model may allow more, but a CPU would take minutes over them
_TYPED = "\0"  # marks a control token's spelling inside a message. No normalised text has it


class ChatModel(Gpt2):
    task = CHAT

    def __init__(self, folder: Path) -> None:
        with loading_alone():
            self._templater = load_tokenizer(folder)
        if not self._templater.chat_template:
            raise WrongTask(CHAT)
        super().__init__(folder)
        memory.release()  # the torch network that the fast engine was written from
        self.context = min(self.model.positions, CONTEXT)
        added = self.model.tokenizer.get_added_tokens_decoder()
        self._control_ids = {token.content: i for i, token in added.items() if token.special}
        spellings = "|".join(map(re.escape, sorted(self._control_ids, key=len, reverse=True)))
        self._control = re.compile(f"({spellings})")

    def lay_out(self, messages: Sequence[Message]) -> tuple[Part, ...]:
        """The conversation in the model's own template, as far as where its reply begins.

        Only the template can put a control token there. One that a visitor has typed stays text,
        or they could end their own turn and speak as the system.
        """
        marked = [
            {"role": x.role, "content": self._control.sub(_mark, x.content)} for x in messages
        ]
        text = self._templater.apply_chat_template(
            marked, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return tuple(map(self._part, filter(None, self._control.split(text))))

    def _part(self, text: str) -> Part:
        if text in self._control_ids:
            return Part(text, (self._control_ids[text],), is_control=True)
        text = text.replace(_TYPED, "")
        return Part(text, tuple(self.encode(text).ids), is_control=False)


def _mark(spelling: re.Match[str]) -> str:
    return spelling[0][0] + _TYPED + spelling[0][1:]
