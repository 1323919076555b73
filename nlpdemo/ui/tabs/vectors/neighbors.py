"""The words nearest to one word."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.vectors.projection import word_map
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.spaces import Question, look_up, word_boxes


@dataclass(frozen=True)
class Form(Question):
    word: str
    solid: bool


def controls(panel: Panel) -> None:
    word_boxes(panel, "word")


def show(form: Form, context: Context) -> Iterator[Update]:
    t = context.t
    space, words, about = look_up(form, [form.word], context)
    rows = space.neighbors(words[0], 10).words
    title = t("vectors.nearest", word=words[0])
    html = t.render("ranking", title=title, rows=rows, inputs=[], note=t("vectors.cosine"))
    chart = word_map(space, words + [row.word for row in rows], 3 if form.solid else 2)
    figure = plots.word_map(chart, words, None, [], t)
    yield {"ranking": html, "map": figure, "about": about}


VIEW = View("neighbors", 2, Form, show, controls=controls)
