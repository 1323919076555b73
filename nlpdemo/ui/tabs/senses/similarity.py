"""Two words: the way between them through WordNet, beside the cosine of their vectors."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.senses.similarity import shortest_route
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View


@dataclass(frozen=True)
class Form:
    first: str
    second: str


def controls(panel: Panel) -> None:
    panel.bare_text("first", value="dog", max_lines=1, min_width=100)
    panel.bare_text("second", value="cat", max_lines=1, min_width=100)


def show(form: Form, context: Context) -> Iterator[Update]:
    route = shortest_route(form.first, form.second)
    try:
        cosine, refusal = api.similarity(form.first, form.second), ""
    except InputError as error:  # WordNet can still compare them, even across the two languages
        cosine, refusal = None, error.message(context.t.language)
    shown = {"form": form, "route": route, "cosine": cosine, "refusal": refusal}
    yield {"route": context.t.render("wordnet_route", **shown)}


VIEW = View("similarity", 2, Form, show, ["route"], controls)
