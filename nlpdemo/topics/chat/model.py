"""An instruction-tuned model is a language model like GPT-2, with a template for conversations.

It continues the text that the template gives it, as any language model would, until it draws the
token that ends a turn.
"""

from pathlib import Path

from nlpdemo.models.tasks import CHAT
from nlpdemo.runtime import memory
from nlpdemo.topics.chat.template import Template
from nlpdemo.topics.generation.gpt2 import Gpt2

CONTEXT = 2048  # tokens. The model may allow more, but a CPU would take minutes over them


class ChatModel(Gpt2):
    task = CHAT

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        memory.release()  # the torch network that the fast engine was written from
        self.template = Template(folder)
        self.context = min(self.model.positions, CONTEXT)
