"""Named entities, marked in the text, listed in a table, and as BIO tags."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_scores
from nlpdemo.tagging.entities import find, interleave
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel, text_language
from nlpdemo.ui.wiring import Context, Wiring

SHOWN_TAGS = 300


@dataclass(frozen=True)
class Form:
    text: str
    language: str


def build(panel: Panel) -> Wiring:
    panel.main_text("text")
    panel.examples()
    panel.output("result")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
    result = api.entities(form.text, language=text_language(form.language))
    scores = read_scores(SHIPPED / find("bert", result.language).key)
    pieces = interleave(form.text, result.entities)
    yield {
        "result": context.t.render(
            "entities", result=result, pieces=pieces, scores=scores, most=SHOWN_TAGS
        )
    }
