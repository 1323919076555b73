"""How likely a model finds each token of a text."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.generation.surprise import score_text
from nlpdemo.ui.tabs.generation.drawing import view
from nlpdemo.ui.tabs.generation.request import Parts, Prompt, Request

SHOWN_TOKENS = 1000


@dataclass(frozen=True)
class Form(Prompt):
    model: str


def draw(request: Request[Form]) -> Iterator[Parts]:
    writer = request.writer(request.form.model)
    result = score_text(writer.model, request.prompt)
    shown = {"about": request.about(writer), "most": SHOWN_TOKENS}
    yield {"wide": ("surprise", shown | {"result": result})}


VIEW = view("surprise", 3, Form, draw, outputs=["wide"])
