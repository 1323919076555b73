"""A zero-shot prompt, a few-shot prompt and a fine-tuned classifier label the same rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo.data.sources import sample_text
from nlpdemo.errors import NlpdemoError
from nlpdemo.topics.chat import few_shot
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View

INSTRUCTION = "Is this review positive or negative?"


@dataclass(frozen=True)
class Form:
    instruction: str
    shots: str
    tested: str


def inputs(panel: Panel) -> None:
    with gr.Row(elem_classes="shot-inputs"):
        with gr.Column(scale=2, min_width=240):
            panel.field(gr.Textbox, "instruction", value=INSTRUCTION, max_lines=2)
            panel.button("label")
        rows: dict[str, Any] = {"lines": 4, "max_lines": 4, "autoscroll": False, "scale": 3}
        for name, sample in (("shots", "examples"), ("tested", "tested")):
            panel.field(
                gr.Textbox,
                name,
                value=sample_text(f"few-shot-reviews-{sample}"),
                min_width=260,
                **rows,
            )


def show(form: Form, context: Context) -> Iterator[Update]:
    examples, tested = few_shot.read_rows(form.shots), few_shot.read_rows(form.tested)
    labels = few_shot.labels_of(examples, tested)
    methods: dict[str, tuple[Callable[..., list[few_shot.Answer]], tuple[Any, ...]]] = {
        "zero": (few_shot.by_prompt, (form.instruction, (), tested, labels)),
        "few": (few_shot.by_prompt, (form.instruction, examples, tested, labels)),
        "tuned": (few_shot.by_classifier, (tested, labels)),
    }
    answers, errors = dict[str, list[few_shot.Answer]](), dict[str, NlpdemoError]()
    shown = {
        "methods": list(methods),
        "examples": examples,
        "tested": tested,
        "commonest": max(sum(row.label == label for row in tested) for label in labels),
        "opened": context.place("row", len(tested)),
    }

    def drawn() -> Update:
        right = {name: few_shot.correct(own, tested) for name, own in answers.items()}
        results = {"answers": answers, "errors": errors, "right": right}
        return {"labelled": context.t.render("prompting", **shown, **results)}

    yield drawn()
    for name, (method, arguments) in methods.items():
        try:
            answers[name] = cached(method, *arguments)
        except NlpdemoError as error:  # the others may still have an answer
            errors[name] = error
        yield drawn()


VIEW = View("prompting", 6, Form, show, ["labelled"], places=["row"])
