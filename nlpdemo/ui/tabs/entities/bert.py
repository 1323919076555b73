"""BERT's entities, marked in the text."""

from collections.abc import Iterator

from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.entities.inputs import SHOWN_TAGS, Form, answer


def show(form: Form, context: Context) -> Iterator[Update]:
    text, language = form.checked()
    drawn = context.t.render("entities", most=SHOWN_TAGS, **answer(text, "bert", language))
    yield {"result": drawn}


VIEW = View("bert", 1, Form, show)
