"""Summaries by the first sentences, TextRank and T5, and how a summary is scored."""

import gradio as gr

from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring
from nlpdemo.ui.tabs.summaries import upload

MOST_SENTENCES = 10


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
        panel.stepper("sentences", MOST_SENTENCES, value=3, first=1)
    with gr.Row(elem_classes="ask"):
        panel.bare_text("article", lines=3, max_lines=3)
        panel.button("run")
        button = panel.upload("upload", "common")
    with gr.Row(elem_classes="ask"):
        for name in ("reference", "own"):
            panel.field(gr.Textbox, name, value="", lines=2, max_lines=2, min_width=280)
    panel.examples(by_view=True)
    for output in ("compared", "marked", "ranked", "scored"):
        panel.output(output, runs=["reveal"])
    with panel.folded("options"):
        panel.language_field()
        panel.field(gr.Checkbox, "stem")
    panel.explanation()
    return upload.wire(Wiring(panel), button)
