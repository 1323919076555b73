"""Parts of speech over the words, and phrases from a grammar that the visitor can edit."""

import gradio as gr

from nlpdemo.data.sources import sample_text
from nlpdemo.ui.core.panel import Panel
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
