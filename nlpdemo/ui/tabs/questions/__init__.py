"""One question on one collection: search for passages, read them, and write from them."""

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.search.ranking import HYBRID, METHODS
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.uploads import IntoBox
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.view_switch()
    with gr.Row(elem_classes="ask"):
        panel.bare_text("documents", lines=2, max_lines=3)
        upload = panel.upload("upload", "common")
    with gr.Row(elem_classes="ask"):
        panel.bare_text("question", lines=1, max_lines=3)
        panel.button("run")
    panel.examples(by_view=True)
    panel.output("file", pickable=False)
    for output in ("found", "read", "written"):
        panel.output(output, runs=["reveal"])
    with gr.Row(elem_classes="toolbar"):
        panel.segments("retriever", [HYBRID, *METHODS])
        panel.stepper("passages", 5, value=3, first=1)
    panel.explanation()
    from_file = IntoBox("documents", limits.DOCUMENTS, limits.SEARCHED_CHARACTERS)
    return from_file.wire(Wiring(panel), upload)
