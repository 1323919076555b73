"""The words nearest to one word."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.vectors.projection import word_map
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.spaces import MAPS, Question, look_up, word_boxes


@dataclass(frozen=True)
class Form(Question):
    word: str
    solid: bool


def controls(panel: Panel) -> None:
    word_boxes(panel, "word")


def show(form: Form, context: Context) -> Iterator[Update]:
    t = context.t
    lookup = look_up(form, [form.word], context)
    space, words = lookup.space, lookup.words
    rows = space.neighbors(words[0], 10).words
    title = t("vectors.nearest", word=lookup.spelt(words[0]))
    html = t.render(
        "ranking", lookup=lookup, title=title, rows=rows, inputs=[], note=t("vectors.cosine")
    )
    shown = [row.word for row in rows if not row.blocked]
    chart = word_map(space, words + shown, 3 if form.solid else 2)
    figure = plots.word_map(chart, words, None, [], lookup.spelt, t)
    yield {"ranking": html, "map": figure, "about": lookup.about}


VIEW = View("neighbors", 2, Form, show, MAPS, controls)
