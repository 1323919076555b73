"""Four generations of tagger on one text, and the words that they disagree on."""

from collections.abc import Iterator
from typing import Any

from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.topics.tagging.entities import disputes
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.entities.inputs import SHOWN_TAGS, Form, answer


def show(form: Form, context: Context) -> Iterator[Update]:
    """The three that need no download show first."""
    text, language = form.checked()
    answers: dict[str, dict[str, Any]] = {}
    for models in (TAG_ENTITIES.models[:-1], TAG_ENTITIES.models[-1:]):
        answers |= {model: answer(text, model, language) for model in models}
        disputed = disputes([own["result"] for own in answers.values()])
        drawn = context.t.render("taggers", answers=answers, disputed=disputed, most=SHOWN_TAGS)
        yield {"result": drawn}


VIEW = View("all", 2, Form, show)
