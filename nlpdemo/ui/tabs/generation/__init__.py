"""Language models from counting to GPT-2: what each writes, expects, and finds surprising."""

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.generation import loading, ngram
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch(own_texts=True)
        panel.segments("model", [loading.BEST, "gpt2", "lstm", "ngram"])
        panel.segments("strategy", ["sample", "greedy"])
    panel.main_text("prompt")
    panel.examples()
    with gr.Row():
        with gr.Column(min_width=300):
            panel.output("story")
        with gr.Column(min_width=300):
            panel.output("bars")
    panel.output("wide")
    panel.own_controls()
    panel.output("counts")
    with panel.shown_if(model=["ngram"], view=["compare"]), panel.folded("ngram_options"):
        panel.field(gr.Radio, "source", ["built_in", "own"])
        with panel.shown_if(source=["own"]):
            panel.field(gr.Textbox, "corpus", lines=3, max_lines=6)
        with gr.Row():
            panel.field(gr.Slider, "n", minimum=1, maximum=ngram.LONGEST, step=1, value=3)
            panel.field(gr.Radio, "smoothing", ngram.SMOOTHINGS)
        panel.button("count")
    with panel.folded("options"):
        with gr.Row():
            panel.field(gr.Slider, "temperature", minimum=0, maximum=2, step=0.05, value=1.0)
            panel.field(gr.Slider, "top_k", minimum=0, maximum=500, step=1, value=50)
            panel.field(gr.Slider, "top_p", minimum=0, maximum=1, step=0.01, value=0.95)
        with gr.Row():
            panel.field(gr.Slider, "no_repeat_ngram", minimum=0, maximum=6, step=1, value=0)
            panel.field(gr.Slider, "length", minimum=1, maximum=limits.NEW_TOKENS, step=1, value=40)
            panel.field(gr.Textbox, "seed", max_lines=1)
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
