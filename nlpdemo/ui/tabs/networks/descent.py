"""One step of gradient descent: forwards, backwards and the update, and the run that it is in."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr
import numpy as np

from nlpdemo import limits
from nlpdemo.topics.networks import descent
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.networks import pictures
from nlpdemo.ui.tabs.networks.pictures import Square


@dataclass(frozen=True)
class Form:
    positive: str
    negative: str
    layers: str
    rate: float
    step: int


@dataclass
class Chosen:
    """It stays chosen while the visitor drags a slider."""

    word: int = 0
    text: int = 1


def controls(panel: Panel) -> None:
    with gr.Row():
        for name, value in {"positive": "good, not bad", "negative": "bad, not good"}.items():
            panel.field(gr.Textbox, name, value=value, max_lines=1, elem_classes="inline")


def show(form: Form, context: Context) -> Iterator[Update]:
    examples = descent.read_examples(form.positive, form.negative)
    passes = descent.descend(examples, form.layers == "hidden", form.rate)
    asked = limits.check_integer("step", form.step, 0, descent.STEPS)
    step = context.place("step", len(passes), min(asked, len(passes) - 1))
    state, chosen = passes[step], context.kept(Chosen)
    word = chosen.word = context.place(
        "word", len(examples.words), chosen.word % len(examples.words)
    )
    chosen.text = context.place("text", len(examples.texts), chosen.text % len(examples.texts))
    path = np.array([x.weights["E"][word] for x in passes[: step + 1]])
    after = path[-1] - form.rate * state.gradients["E"][word]
    plane, valley = (
        Square.around(state.outputs["vector"], 0.5),
        Square.around(np.vstack([path, after]), 1),
    )
    drawn = context.t.render(
        "descent",
        examples=examples,
        state=state,
        rate=form.rate,
        step=step,
        word=word,
        text=chosen.text,
        losses=[x.loss for x in passes],
        exploded=descent.has_exploded(passes[-1]),
        overshoots=descent.overshoots(passes),
        boundary=pictures.boundary(state, plane),
        points=plane.place(state.outputs["vector"]),
        surface=pictures.surface(state, examples, word, valley),
        path=valley.place(path),
        after=valley.place(after),
    )
    yield {"descent": drawn} | ({"step": step} if "step" in context.picked else {})


VIEW = View("descent", 1, Form, show, ["descent"], controls, writes=["step"])
