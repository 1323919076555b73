"""BERT's likeliest tokens for each gap, and in Chinese its likeliest words."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.topics.attention.masked_lm import Fillings
from nlpdemo.ui.core.cache import cached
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
    result = cached(_fill, form.masked, text_language(form.language))
    yield {"result": context.t.render("masked_lm", result=result, parts=result.context)}


def _fill(text: str, language: str | None) -> Fillings:
    return api.fill_mask(text, 8, language=language, words=True)


VIEW = View("mask", 3, Form, show, ["result"], controls)
