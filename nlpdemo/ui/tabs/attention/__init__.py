"""Inside the Transformer: its heads, one token's way through it, its gaps, and words' meanings."""

import gradio as gr

from nlpdemo.topics.attention import reading
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    panel.views_and_inputs(model=reading.ARCHITECTURES)
    panel.examples(by_view=True)
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            panel.output("result")
        with gr.Column(scale=2, min_width=300, elem_classes="with-map"):
            panel.output("map")
    panel.output("working")
    panel.output("journey", runs=["journey", "reveal"])
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
