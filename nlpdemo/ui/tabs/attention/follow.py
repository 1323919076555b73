"""One token through the whole Transformer: each layer's prediction, each step, and its working."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nlpdemo import limits
from nlpdemo.text.language import model_language
from nlpdemo.topics.attention.masked_lm import GAP
from nlpdemo.topics.attention.prompts import read_prompt
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.attention import step_layout
from nlpdemo.ui.tabs.attention.thumbnails import vector_picture

if TYPE_CHECKING:
    from nlpdemo.topics.attention.forward_pass import Trace

PLACE = ("token", "stage", "step", "head", "page")


@dataclass(frozen=True)
class Form:
    model: str
    prompt: str
    language: str


def controls(panel: Panel) -> None:
    panel.bare_text("prompt", max_lines=2)


def show(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.prompt, limits.MODEL_CHARACTERS)
    language = model_language(GAP.sub(" ", text), text_language(form.language))
    prompt = read_prompt(text, form.model, language)
    token = context.place("token", len(prompt.ids), prompt.predicting)
    trace = cached(_follow, text, form.model, language, token)

    steps = trace.stages[context.place("stage", len(trace.stages), max(trace.decided, 1))]
    step = steps[context.place("step", len(steps), step_layout.opening_step(steps))]
    heads = step_layout.favourites(trace, steps)
    head = context.place("head", len(heads), step_layout.opening_head(trace, heads))
    pages = step_layout.pages(trace, step, head)
    context.place("page", len(pages))
    yield {
        "journey": context.t.render(
            "follow",
            prompt=prompt,
            trace=trace,
            at=context.placed,
            pages=pages,
            heads=heads,
            pictures=[vector_picture(own.values) for own in steps],
            shortcuts=step_layout.shortcuts(steps),
        )
    }


def _follow(text: str, model: str, language: str, token: int) -> "Trace":
    from nlpdemo.topics.attention.forward_pass import follow  # it needs torch

    return follow(read_prompt(text, model, language), token)


VIEW = View("follow", 2, Form, show, ["journey"], controls, places=PLACE)
