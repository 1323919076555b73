"""Inside the Transformer: its heads and their arithmetic, its gaps, and one word's many vectors."""

import gradio as gr

from nlpdemo import api as api
from nlpdemo import limits as limits
from nlpdemo.errors import InputError as InputError
from nlpdemo.text.language import model_language as model_language
from nlpdemo.topics.attention import reading
from nlpdemo.topics.attention.heads import Attention as Attention
from nlpdemo.topics.attention.senses import senses as senses
from nlpdemo.ui.core.cache import cached as cached
from nlpdemo.ui.core.jobs import Update as Update
from nlpdemo.ui.core.page import Fields as Fields
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.panel import text_language as text_language
from nlpdemo.ui.core.view import Context as Context
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
        panel.segments("model", reading.ARCHITECTURES)
    with gr.Row(elem_classes="ask"):
        panel.own_controls()
        panel.button("run")
    panel.examples()
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            panel.output("result")
        with gr.Column(scale=2, min_width=300, elem_classes="with-map"):
            panel.plot("map")
    panel.output("working")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
