"""A chatbot of keyword rules beside a language model, on the same message."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo.data.sources import SAMPLES
from nlpdemo.topics.generation import chatbot
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.tabs.generation.drawing import view
from nlpdemo.ui.tabs.generation.request import Parts, Request, SampledPrompt


@dataclass(frozen=True)
class Form(SampledPrompt):
    model: str
    rules: list[list[str]]


def controls(panel: Panel) -> None:
    header, *rows = csv.reader((SAMPLES / "rules.csv").read_text("utf-8").splitlines())
    panel.field(
        gr.Dataframe,
        "rules",
        runs=False,
        value=rows,
        headers=header,
        type="array",
        datatype="str",
        column_count=3,
        column_widths=["20%", "36%", "44%"],
        interactive=True,
        wrap=True,
        buttons=[],
    )


def draw(request: Request[Form]) -> Iterator[Parts]:
    fired = chatbot.matches(chatbot.read_rules(request.form.rules or []), request.prompt)
    shown: dict[str, Any] = {
        "message": request.prompt,
        "fired": fired,
        "story": None,
        "about": None,
    }
    request.reach(0, None)
    yield {"wide": ("chat", shown)}
    writer = request.writer(request.form.model)
    shown["about"] = request.about(writer)
    for story in request.stream(writer, 0):
        yield {"wide": ("chat", shown | {"story": story})}


VIEW = view("chat", 5, Form, draw, outputs=["wide"], controls=controls)
