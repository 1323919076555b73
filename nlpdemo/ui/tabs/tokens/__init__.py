"""How a text becomes tokens."""

import gradio as gr

from nlpdemo.text.segmentation import MODES
from nlpdemo.topics.tokenization import pipeline
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    panel.main_text("text")
    panel.examples()
    panel.own_controls()
    panel.output("chips")
    with panel.folded("options"):
        with gr.Row():
            panel.field(gr.Radio, "mode", MODES, scale=2)
            panel.field(gr.Checkbox, "hmm", value=True)
        with gr.Row():
            panel.field(gr.Textbox, "dictionary", max_lines=1)
            panel.language_field()
    panel.output("stages")
    with panel.folded("pipeline_options"):
        with gr.Row():
            panel.field(gr.CheckboxGroup, "steps", pipeline.STEPS, value=list(pipeline.STEPS))
            panel.field(gr.Checkbox, "drop_negations")
        with gr.Row():
            panel.field(gr.Radio, "unit", pipeline.UNITS)
            panel.field(gr.Slider, "n", minimum=1, maximum=pipeline.LONGEST_NGRAM, step=1, value=2)
    panel.explanation()
    return Wiring(panel)
