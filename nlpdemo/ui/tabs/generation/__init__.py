"""Language models from counting to GPT-2: what each writes, expects, and finds surprising."""

from functools import partial
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.generation import loading, ngram
from nlpdemo.topics.generation.sampling import STEADY
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring
from nlpdemo.ui.tabs.generation import chatbot, prompting


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch(own_texts=True)
        panel.segments("model", [loading.BEST, "gpt2", "lstm", "ngram"])
        panel.segments("strategy", ["sample", "greedy"])
    panel.main_text("prompt")
    prompting.inputs(panel)
    panel.examples()
    _sort_examples(panel)
    with gr.Row():
        with gr.Column(min_width=300):
            panel.output("story")
        with gr.Column(min_width=300):
            panel.output("bars")
    panel.output("wide", runs=["rule_table"])
    panel.output("labelled")
    panel.own_controls()
    wire_chat = chatbot.controls(panel)
    panel.output("counts")
    with panel.shown_if(model=["ngram"], view=["compare"]), panel.folded("ngram_options"):
        panel.field(gr.Radio, "source", ["built_in", "own"])
        with panel.shown_if(source=["own"]):
            panel.field(gr.Textbox, "corpus", lines=3, max_lines=6)
        with gr.Row():
            panel.field(gr.Slider, "n", minimum=1, maximum=ngram.LONGEST, step=1, value=3)
            panel.field(gr.Radio, "smoothing", ngram.SMOOTHINGS)
        panel.button("count")
    slider = partial(panel.field, gr.Slider, minimum=0)
    with panel.folded("options"):
        with gr.Row():
            slider("temperature", maximum=2, step=0.05, value=STEADY.temperature)
            slider("top_k", maximum=500, step=1, value=STEADY.top_k)
            slider("top_p", maximum=1, step=0.01, value=STEADY.top_p)
        with gr.Row():
            slider("frequency_penalty", maximum=3, step=0.1, value=STEADY.frequency_penalty)
            slider("no_repeat_ngram", maximum=6, step=1, value=0)
        with gr.Row():
            slider("length", minimum=1, maximum=limits.NEW_TOKENS, step=1, value=40)
            panel.field(gr.Textbox, "seed", max_lines=1)
        panel.language_field()
    chatbot.rule_table(panel)
    panel.explanation()
    wire_chat(wiring := Wiring(panel, upgrade=upgrade))
    return wiring


def _sort_examples(panel: Panel) -> None:
    """The two views of the instruction-tuned model have their own, and the others share a row."""
    apart = ("chat", "prompting")
    for view in apart:
        panel.visibility.restrict_selector(f'.examples > [data-view="{view}"]', {"view": [view]})
    shared = ".examples > button" + "".join(f':not([data-view="{view}"])' for view in apart)
    panel.visibility.restrict_selector(shared, {"view": [x for x in panel.views if x not in apart]})


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """A link or a lesson that names no penalty samples as a textbook does."""
    textbook = {"temperature": 1.0, "frequency_penalty": 0}
    return fields if "frequency_penalty" in fields else textbook | fields
