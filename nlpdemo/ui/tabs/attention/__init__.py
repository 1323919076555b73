"""Inside the Transformer: its heads and their arithmetic, its gaps, and one word's many vectors."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.text.language import model_language
from nlpdemo.topics.attention import reading
from nlpdemo.topics.attention.heads import Attention
from nlpdemo.topics.attention.senses import senses
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Fields, Panel, text_language
from nlpdemo.ui.core.wiring import Context, Wiring
from nlpdemo.ui.tabs.attention import plots
from nlpdemo.ui.tabs.attention.thumbnails import thumbnails

SHOWN_TOKENS = 32
SHOWN_NUMBERS = 3  # of each vector
PLACE = ("layer", "head", "query", "key")
INPUTS = {"heads": ("model", "text"), "mask": ("masked",), "senses": ("word", "sentences")}


@dataclass(frozen=True)
class Form:
    view: str
    model: str
    text: str
    masked: str
    word: str
    sentences: str
    language: str


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.segments("view", list(VIEWS))
        panel.segments("model", reading.ARCHITECTURES, "for-heads")
    with gr.Row(elem_classes="ask"):
        bare: dict[str, Any] = {"container": False, "autoscroll": False}
        panel.field(gr.Textbox, "text", max_lines=2, elem_classes="for-heads", **bare)
        panel.field(gr.Textbox, "masked", max_lines=2, elem_classes="for-mask", **bare)
        panel.field(
            gr.Textbox, "word", max_lines=1, min_width=90, elem_classes="for-senses", **bare
        )
        panel.field(
            gr.Textbox,
            "sentences",
            lines=3,
            max_lines=3,
            scale=8,
            elem_classes="for-senses",
            **bare,
        )
        panel.button("run")
    panel.examples()
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            panel.output("result")
        with gr.Column(scale=2, min_width=300, elem_classes="with-map"):
            panel.plot("map")
    panel.output("working")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel, Form, show, uses=uses)


def uses(fields: Fields) -> set[str]:
    return {"view", "language", *INPUTS[fields["view"]]}


def show(form: Form, context: Context) -> Iterator[View]:
    yield {"working": ""} | VIEWS[limits.check_choice("view", form.view, VIEWS)](form, context)


def _heads(form: Form, context: Context) -> View:
    """The model runs once for a text. A click on another head or pair only draws again."""
    t, memory = context.t, context.memory
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    model = limits.check_choice("model", form.model, reading.ARCHITECTURES)
    asked = (text, model, model_language(text, text_language(form.language)))
    if memory.get("asked") != asked:
        found, pictures = cached(_look_inside, *asked)
        memory |= {"asked": asked, "found": (found, pictures), "chosen": found.striking()}
    found, pictures = memory["found"]
    choices = zip(PLACE, found.weights.shape, memory["chosen"], strict=True)
    place = {name: context.place(name, count, earlier) for name, count, earlier in choices}
    memory["chosen"] = tuple(place.values())
    pair = found.pair(*place.values())
    return {
        "result": t.render("heads", found=found, pictures=pictures, **place),
        "working": t.render("head_working", found=found, pair=pair, most=SHOWN_NUMBERS, **place),
    }


def _look_inside(text: str, model: str, language: str) -> tuple[Attention, list[list[str]]]:
    found = reading.attention(text, model, language, SHOWN_TOKENS)
    return found, thumbnails(found.weights)


def _mask(form: Form, context: Context) -> View:
    result = api.fill_mask(form.masked, 8, language=text_language(form.language))
    return {"result": context.t.render("masked_lm", result=result, parts=result.context)}


def _senses(form: Form, context: Context) -> View:
    text = limits.check_text(form.sentences, limits.MODEL_CHARACTERS)
    lines = [line.strip() for line in text.split("\n") if not limits.is_blank(line)]
    language = model_language(text, text_language(form.language))
    result, neighbors = senses(form.word, lines, language), []
    with suppress(InputError):  # the word may have no static vector at all
        neighbors = api.neighbors(form.word, 8, language).words
    html = context.t.render("senses", result=result, word=form.word.strip(), neighbors=neighbors)
    return {"result": html, "map": plots.senses(result, context.t)}


VIEWS = {"heads": _heads, "mask": _mask, "senses": _senses}
