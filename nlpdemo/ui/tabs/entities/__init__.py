"""Named entities by BERT, beside the three methods before it, and the working of those."""

import gradio as gr

from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    panel.main_text("text")
    panel.examples()
    panel.own_controls()
    panel.output("result")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
