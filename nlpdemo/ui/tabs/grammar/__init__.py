"""Parts of speech over the words, and phrases from a grammar that the visitor can edit."""

import gradio as gr

from nlpdemo import api as api
from nlpdemo.data.sources import sample_text
from nlpdemo.models import store as store
from nlpdemo.models.tasks import TAG_POS as TAG_POS
from nlpdemo.topics.tagging import pos as pos
from nlpdemo.topics.tagging.chunking import chunk as chunk
from nlpdemo.topics.tagging.chunking import read_grammar as read_grammar
from nlpdemo.ui.core.jobs import Update as Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.panel import text_language as text_language
from nlpdemo.ui.core.view import Context as Context
from nlpdemo.ui.core.wiring import Wiring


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
    return Wiring(panel)
