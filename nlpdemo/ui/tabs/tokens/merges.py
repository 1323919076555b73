"""Byte-pair encoding, merge by merge."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.tokenization import merges
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.tokens.inputs import SHOWN


@dataclass(frozen=True)
class Form:
    text: str
    merges: int


def controls(panel: Panel) -> None:
    with gr.Row():
        panel.stepper("merges", limits.MERGES, value=3)


def show(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    asked = limits.check_integer("merges", form.merges, 0, limits.MERGES)
    asked = context.place("merges", limits.MERGES + 1, asked)
    state = merges.learn(text, asked)
    drawn = context.t.render("merges", state=state, most=SHOWN, last=limits.MERGES)
    yield {"chips": drawn} | ({"merges": asked} if context.picked else {})


VIEW = View("merges", 2, Form, show, ["chips"], controls, writes=["merges"])
