"""Translation by three encoder-decoders of ours and by T5, and how a translation is scored."""

import gradio as gr

from nlpdemo.topics.translation.protocol import WIDEST
from nlpdemo.topics.translation.translating import BEAMS
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring
from nlpdemo.ui.tabs.translation.attempts import OTHER, OURS


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
        panel.segments("to", [OTHER, "fr", "de", "ro"])
    panel.main_text("text", lines=1)
    with gr.Row(elem_classes="ask"):
        for name in ("reference", "own"):
            panel.field(gr.Textbox, name, value="", lines=1, max_lines=3, min_width=280)
    panel.examples(by_view=True)
    with gr.Row(elem_classes="toolbar"):
        with panel.shown_if(to=[OTHER]):
            panel.segments("model", OURS, value="transformer")
        panel.stepper("beams", WIDEST, value=BEAMS, first=2)
    for output in ("compared", "decoded", "lengths", "scored"):
        panel.output(output)
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel)
