"""BERT's likeliest tokens for each gap."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View


@dataclass(frozen=True)
class Form:
    masked: str
    language: str


def controls(panel: Panel) -> None:
    panel.bare_text("masked", max_lines=2)


def show(form: Form, context: Context) -> Iterator[Update]:
    result = api.fill_mask(form.masked, 8, language=text_language(form.language), words=True)
    yield {"result": context.t.render("masked_lm", result=result, parts=result.context)}


VIEW = View("mask", 3, Form, show, ["result"], controls)
