"""Beam search step by step, beside greedy decoding."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.beams import DEEPEST, WIDEST, search, winning_places
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.tabs.generation.drawing import view
from nlpdemo.ui.tabs.generation.request import Parts, Prompt, Request


@dataclass(frozen=True)
class Form(Prompt):
    model: str
    width: int
    depth: int


def controls(panel: Panel) -> None:
    with gr.Row():
        panel.field(gr.Slider, "width", minimum=1, maximum=WIDEST, step=1, value=3)
        panel.field(gr.Slider, "depth", minimum=1, maximum=DEEPEST, step=1, value=6)


def draw(request: Request[Form]) -> Iterator[Parts]:
    writer, form = request.writer(request.form.model), request.form
    steps = search(writer.model, request.prompt, form.width, form.depth)
    (greedy,) = search(writer.model, request.prompt, 1, form.depth)[-1]
    _, trimmed = decoding.fit_prompt(writer.model, request.prompt, int(form.depth))
    shown = {"about": request.about(writer), "prompt": request.prompt, "trimmed": trimmed}
    yield {
        "wide": ("beams", shown | {"steps": steps, "path": winning_places(steps), "greedy": greedy})
    }


VIEW = view("beams", 4, Form, draw, outputs=["wide"], controls=controls)
