"""The angle between two words."""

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
    first: str
    second: str
    solid: bool


def controls(panel: Panel) -> None:
    word_boxes(panel, "first", "second")


def show(form: Form, context: Context) -> Iterator[Update]:
    t = context.t
    space, words, about = look_up(form, [form.first, form.second], context)
    company = {word: [row.word for row in space.neighbors(word, 4).words] for word in words}
    html = t.render(
        "similarity",
        words=words,
        cosine=space.similarity(*words),
        angle=space.angle(*words),
        company=company,
    )
    around = [neighbor for found in company.values() for neighbor in found]
    chart = word_map(space, words + around, 3 if form.solid else 2)
    figure = plots.word_map(chart, words, None, [], t)
    yield {"ranking": html, "map": figure, "about": about}


VIEW = View("similarity", 3, Form, show, controls=controls)
