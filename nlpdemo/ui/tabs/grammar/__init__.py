"""Parts of speech, and trees from grammars that the visitor can edit."""

import gradio as gr

from nlpdemo.data.sources import sample_text
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    with gr.Row(elem_classes="ask"):
        panel.own_controls()
        panel.button("run")
    panel.examples()
    panel.output("result")
    panel.output("chart")
    with panel.folded("options"):
        panel.field(gr.Textbox, "rules", value=sample_text("chunks"), lines=5, max_lines=10)
        panel.button("apply")
        panel.language_field()
    with gr.Row(elem_classes="ask"):
        panel.field(gr.Textbox, "pcfg", value=sample_text("pcfg-en"), lines=9, max_lines=16)
        panel.button("parse")
    panel.output("legend")
    panel.explanation()
    return Wiring(panel)
