"""Named entities, marked in the text, listed in a table, and as BIO tags."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.models import store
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
    yield {
        "result": context.t.render(
            "entities",
            result=result,
            pieces=interleave(form.text, result.entities),
            scores=store.scores(find("bert", result.language)),
            replaced=store.is_replaced(f"ner-bert-{result.language}"),
            most=SHOWN_TAGS,
        )
    }
