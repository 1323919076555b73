"""The angle between two words."""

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
    first: str
    second: str
    solid: bool


def controls(panel: Panel) -> None:
    word_boxes(panel, "first", "second")


def show(form: Form, context: Context) -> Iterator[Update]:
    t = context.t
    lookup = look_up(form, [form.first, form.second], context)
    space, words = lookup.space, lookup.words
    company = {word: space.neighbors(word, 4).words for word in words}
    html = t.render(
        "similarity",
        lookup=lookup,
        cosine=space.similarity(*words),
        angle=space.angle(*words),
        company=company,
    )
    around = [row.word for rows in company.values() for row in rows if not row.blocked]
    chart = word_map(space, words + around, 3 if form.solid else 2)
    figure = plots.word_map(chart, words, None, [], lookup.spelt, t)
    yield {"ranking": html, "map": figure, "about": lookup.about}


VIEW = View("similarity", 3, Form, show, MAPS, controls)
