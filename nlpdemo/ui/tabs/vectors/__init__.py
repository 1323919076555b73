"""Word vectors: questions to put to them, and how they are learnt."""

import gradio as gr

from nlpdemo.models.tasks import EMBED
from nlpdemo.topics.vectors.skip_gram import EPOCHS, MOST_NEGATIVES, WIDEST_WINDOW
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch("question")
        with panel.shown_if(own=[False]):
            panel.segments("model", EMBED.models)
    with gr.Row(elem_classes="ask words"):
        panel.own_controls()
        with panel.shown_if(question=["learn"], own=[True]):
            panel.field(gr.Textbox, "corpus", lines=2, max_lines=2, autoscroll=False)
        panel.button("run")
    panel.examples()
    with panel.shown_if(question=["learn"], own=[True]), panel.row():
        panel.stepper("epoch", EPOCHS, EPOCHS)
        panel.stepper("negatives", MOST_NEGATIVES, 5)
        panel.stepper("window", WIDEST_WINDOW, 2, first=1)
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            panel.output("ranking")
        with gr.Column(scale=3, min_width=300):
            panel.plot("map")
    with gr.Row(elem_classes="toolbar"):
        panel.field(gr.Checkbox, "own", container=False)
        panel.field(gr.Checkbox, "exclude", value=True, container=False)
        panel.field(gr.Checkbox, "solid", container=False)
    panel.output("counts")
    panel.output("about")
    panel.explanation()
    return Wiring(panel)
