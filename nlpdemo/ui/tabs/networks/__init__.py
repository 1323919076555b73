"""Inside the networks: gradient descent, an LSTM's gates, vanishing gradients and a convolution."""

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.networks.descent import STEPS
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    panel.views_and_inputs(layers=["hidden", "linear"], gates=["open", "half"])
    panel.examples(by_view=True)
    with gr.Row():
        panel.stepper("step", STEPS, value=30)
        panel.stepper("rate", 20, value=0.5, first=0.1, by=0.1)
        panel.stepper("distance", limits.RECALL_DISTANCE, value=30, first=1)
    for output in ("descent", "cell", "memory", "filters"):
        panel.output(output)
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
