"""Tags over the words, and the phrases that the rules find."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import TAG_POS
from nlpdemo.topics.tagging import pos
from nlpdemo.topics.tagging.chunking import chunk, read_grammar
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View

SHOWN_WORDS = 300


@dataclass(frozen=True)
class Form:
    text: str
    rules: str
    language: str


def controls(panel: Panel) -> None:
    panel.bare_text("text", lines=2, max_lines=4)


def show(form: Form, context: Context) -> Iterator[Update]:
    result = api.parts_of_speech(form.text, text_language(form.language))
    words = result.tokens[:SHOWN_WORDS]
    rules = read_grammar(form.rules, {*pos.KNOWN_TAGS, *(word.fine_tag for word in words)})
    entry = store.find(TAG_POS, "default", result.language)
    shown = {"result": result, "words": words, "most": SHOWN_WORDS}
    yield {
        "result": context.t.render(
            "tree",
            trees=chunk(words, rules),
            scores=store.scores(entry),
            replaced=store.is_replaced(TAG_POS.catalog_key("default", result.language)),
            **shown,
        ),
        "legend": context.t.render("tag_legend", **shown),
    }


VIEW = View("phrases", 1, Form, show, ["result", "legend"], controls)
