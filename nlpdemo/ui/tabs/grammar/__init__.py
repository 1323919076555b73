"""Parts of speech over the words, and phrases from a grammar that the visitor can edit."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo import api
from nlpdemo.data.sources import sample_text
from nlpdemo.models import store
from nlpdemo.models.tasks import TAG_POS
from nlpdemo.topics.tagging import pos
from nlpdemo.topics.tagging.chunking import chunk, read_grammar
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.wiring import Context, Wiring

SHOWN_WORDS = 300


@dataclass(frozen=True)
class Form:
    text: str
    rules: str
    language: str


def build(panel: Panel) -> Wiring:
    panel.main_text("text")
    panel.examples()
    panel.output("result")
    with panel.folded("options"):
        panel.field(gr.Textbox, "rules", value=sample_text("chunks"), lines=5, max_lines=10)
        panel.button("apply")
        panel.language_field()
    panel.output("legend")
    panel.explanation()
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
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
            replaced=store.is_replaced(f"pos-{result.language}"),
            **shown,
        ),
        "legend": context.t.render("tag_legend", **shown),
    }
