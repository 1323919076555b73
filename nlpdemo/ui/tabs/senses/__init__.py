"""What a word can mean, how near two meanings are, and which one a sentence has."""

import gradio as gr

from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    with gr.Row(elem_classes="ask"):
        panel.own_controls()
        panel.button("run")
    panel.examples()
    for name in ("result", "route", "choices"):
        panel.output(name)
    panel.explanation()
    return Wiring(panel)
