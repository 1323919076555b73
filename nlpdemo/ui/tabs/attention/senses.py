"""One word's vector in each of several sentences, beside its one static vector."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.text.language import model_language
from nlpdemo.text.sentences import filled_lines
from nlpdemo.topics.attention.senses import senses
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.attention import scatter


@dataclass(frozen=True)
class Form:
    word: str
    sentences: str
    language: str


def controls(panel: Panel) -> None:
    panel.bare_text("word", max_lines=1, min_width=90)
    panel.bare_text("sentences", lines=3, max_lines=3, scale=8)


def show(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.sentences, limits.MODEL_CHARACTERS)
    lines = filled_lines(text)
    language = model_language(text, text_language(form.language))
    result, neighbors = senses(form.word, lines, language), []
    with suppress(InputError):  # the word may have no static vector at all
        neighbors = api.neighbors(form.word, 8, language).words
    html = context.t.render("senses", result=result, word=form.word.strip(), neighbors=neighbors)
    marks = scatter.lay_out(result.points)
    drawn = context.t.render("meanings_map", result=result, marks=marks, plot=scatter)
    yield {"result": html, "map": drawn}


VIEW = View("senses", 4, Form, show, ["result", "map"], controls)
