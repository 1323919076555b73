"""Documents as a heat map whose cells show their arithmetic; keywords, similarity and search."""

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.tfidf import explore
from nlpdemo.topics.tfidf.weighting import IDF, TF
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.uploads import IntoBox
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    upload = panel.main_text("documents", lines=3, upload=True)
    panel.examples()
    panel.output("file", pickable=False)
    panel.field(
        gr.Radio, "view", explore.VIEWS, value="tfidf", container=False, elem_classes="segments"
    )
    panel.output("map")
    with panel.folded("options"):
        panel.field(gr.Radio, "formula", list(IDF))
        panel.field(gr.Radio, "tf", list(TF))
        with gr.Row():
            panel.field(gr.Checkbox, "l2", value=True)
            panel.field(gr.Checkbox, "remove_stop_words")
            panel.field(gr.Checkbox, "drop_single_letters")
    panel.text("subheading")
    with gr.Row(elem_classes="ask"):
        panel.field(gr.Textbox, "query", max_lines=1, container=False)
        panel.button("search")
    panel.output("hits")
    panel.output("summary")
    panel.explanation()
    from_file = IntoBox("documents", limits.DOCUMENTS, limits.CORPUS_CHARACTERS)
    return from_file.wire(Wiring(panel), upload)
